/** What the person is told of running a session from Inbox. */
import type { Control, SessionCommand, Usage } from "./report.ts";
import type { SessionSummary } from "./wire.ts";

export const WATCH_ONLY =
  'This host is connected to watch only. "inbox connect HOST --answer-prompts" changes that.';

/** From this share of a limit or of the context, in percent, the person is warned. */
const NEARLY_SPENT = 85;

const CANNOT: Record<Control, string> = {
  interrupt: "cannot be stopped from Inbox",
  steps: "does not tell Inbox its steps",
  commands: "takes no commands from Inbox",
  allow_session: "has no grant that ends with the session",
};

/** Why a session lacks that control, or undefined if it has it. */
export function whyNot({ name, can, watch_only }: SessionSummary, control: Control): string | undefined {
  if (can.includes(control)) return undefined;
  return `This session of ${name} ${CANNOT[control]}.${
    watch_only && control !== "steps" ? ` ${WATCH_ONLY}` : ""
  }`;
}

export interface TypedCommand {
  name: string;
  arguments: string;
}

/** The words as a command, if they have the form of one. A path such as /etc/hosts has not. */
export function commandForm(words: string): TypedCommand | undefined {
  const [, name, rest = ""] = /^\/([\p{L}\p{N}][\p{L}\p{N}_:.-]*)(?:\s+(.*))?$/su.exec(words.trim()) ?? [];
  return name ? { name, arguments: rest } : undefined;
}

/** The session's command that the words run, if they name one. */
export function commandIn(words: string, commands: SessionCommand[]): TypedCommand | undefined {
  const typed = commandForm(words);
  const names = commands.map(({ name }) => name);
  // A phone's keyboard may have given it a capital.
  const name = [typed?.name, typed?.name.toLowerCase()].find((each) => each && names.includes(each));
  return name ? { name, arguments: typed!.arguments } : undefined;
}

/** For words that have the form of a command, and run none. `failure` says why the session's commands could not be read. */
export function asTextWarning(session: SessionSummary | undefined, failure?: string | null): string {
  const why = !session
    ? "Only a live session takes commands."
    : whyNot(session, "commands") ?? failure ?? `${session.name} has no such command that Inbox can run.`;
  return `${why} A Send gives this to the model as text.`;
}

export interface UsageFact {
  text: string;
  isNearlySpent: boolean;
}

/** What a session has used, a few words for each thing that its host tells. */
export function usageFacts({ model, context_tokens, context_limit, cost_usd, limits }: Usage): UsageFact[] {
  const plain = (text: string): UsageFact => ({ text, isNearlySpent: false });
  const share = (percent: number, text: (shown: string) => string): UsageFact => ({
    text: text(`${Math.round(percent)}%`),
    isNearlySpent: percent >= NEARLY_SPENT,
  });
  const resets = (at: string | null): string =>
    at
      ? `, resets ${
        new Date(at).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" })
      }`
      : "";
  return [
    ...model ? [plain(model)] : [],
    ...!context_tokens
      ? []
      : context_limit
      ? [share(100 * context_tokens / context_limit, (shown) => `context ${shown} full`)]
      : [plain(`${context_tokens.toLocaleString("en")} tokens of context`)],
    ...cost_usd ? [plain(`$${cost_usd.toFixed(2)}`)] : [],
    ...limits.map(({ name, used_percent, resets_at }) =>
      share(used_percent, (shown) => `${name} limit ${shown} used${resets(resets_at)}`)
    ),
  ];
}
