/** Small pieces that several views use. */
import { type Signal, signal, useSignal } from "@preact/signals";
import { Copy, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { LIMITS } from "../../core/limits.ts";
import { ageText, elapsedText } from "../../core/text.ts";
import { type ChordName, chordText } from "./chords.ts";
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

/** How long something has lasted, to the second. */
export function Elapsed({ since }: { since: string }): VNode {
  const clock = useSignal(Date.now());
  useEffect(() => {
    const ticks = setInterval(() => clock.value = Date.now(), 1_000);
    return () => clearInterval(ticks);
  }, []);
  return <time dateTime={since}>{elapsedText(since, clock.value)}</time>;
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
  chord?: ChordName;
  /** It is not ready, and a press only says why. */
  isHeld?: boolean;
  pressed?: boolean;
}

export function Button({ label, run, icon: Icon, look, chord, isHeld, pressed }: ButtonProps): VNode {
  const bare = look === "icon";
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-label={bare ? label : undefined}
      aria-pressed={pressed}
      aria-disabled={isHeld || undefined}
      title={bare ? label : undefined}
      onClick={() => attempt(run)}
    >
      {Icon && <Icon />}
      {!bare && label}
      {chord && <Key>{chordText(chord)}</Key>}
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

export function SearchField(
  { label, placeholder = "Search", text, write }: {
    label: string;
    placeholder?: string;
    text: string;
    write(text: string): void;
  },
): VNode {
  return (
    <label class="line search">
      <Search />
      <input
        id="search"
        type="search"
        aria-label={label}
        placeholder={placeholder}
        autocomplete="off"
        maxLength={LIMITS.name}
        value={text}
        onInput={({ currentTarget }) => write(currentTarget.value)}
      />
      <Key>{chordText("search")}</Key>
    </label>
  );
}

export function Toggle(
  { icon, label, isOn }: { icon: LucideIcon; label: string; isOn: Signal<boolean> },
): VNode {
  return (
    <Button
      look="quiet"
      icon={icon}
      label={label}
      pressed={isOn.value}
      run={() => isOn.value = !isOn.value}
    />
  );
}
