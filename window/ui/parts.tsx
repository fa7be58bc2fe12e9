/** Small pieces that several views use. */
import { signal } from "@preact/signals";
import { Copy, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { ageText } from "../../core/text.ts";
import type { AgentStatus } from "../../core/wire.ts";
import { attempt, copy } from "./overlays.ts";

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short", dateStyle: "medium" });

const now = signal(Date.now());
setInterval(() => now.value = Date.now(), 30_000);

/** How long ago, or with `clock` the time of day. */
export function Time({ at, clock }: { at: string; clock?: boolean }): VNode {
  const date = new Date(at);
  const today = date.toDateString() === new Date(now.value).toDateString();
  const text = clock ? (today ? TIME : DATE_AND_TIME).format(date) : ageText(date, now.value);
  return <time dateTime={at} title={DATE_AND_TIME.format(date)}>{text}</time>;
}

export function Key({ children }: { children: ComponentChildren }): VNode {
  return <kbd aria-hidden="true">{children}</kbd>;
}

interface ButtonProps {
  label: string;
  run(): unknown;
  icon?: LucideIcon;
  /** `icon` shows the icon alone. */
  look?: "primary" | "danger" | "quiet" | "icon";
  hint?: string;
  pressed?: boolean;
}

export function Button({ label, run, icon: Icon, look, hint, pressed }: ButtonProps): VNode {
  const bare = look === "icon";
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-label={bare ? label : undefined}
      aria-pressed={pressed}
      title={bare ? label : undefined}
      onClick={() => attempt(run)}
    >
      {Icon && <Icon />}
      {!bare && label}
      {hint && <Key>{hint}</Key>}
    </button>
  );
}

/** What went wrong, with a way to try again where there is one. */
export function Failure({ text, retry }: { text: string; retry?: () => unknown }): VNode {
  return (
    <div class="problem" role="alert">
      <span>{text}</span>
      {retry && <Button label="Retry" run={retry} />}
    </div>
  );
}

/** A line to copy, such as a command. */
export function Snippet({ text, shown = text }: { text: string; shown?: string }): VNode {
  return (
    <div class="snippet">
      <code>{shown}</code>
      <Button look="icon" icon={Copy} label="Copy" run={() => copy(text)} />
    </div>
  );
}

export function Presence({ status }: { status: AgentStatus }): VNode | null {
  if (status === "present") return null;
  return <span class={`presence ${status}`}>{status === "waiting" ? "waiting now" : "agent gone"}</span>;
}
