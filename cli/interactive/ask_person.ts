/** The prompts of `inbox answer`. */
import { plainLine } from "../../core/prose.ts";
import { oneLine, spelledOut } from "../../core/text.ts";
import type { AnswerInput } from "../../core/requests.ts";
import type { Question } from "../../core/wire.ts";
import { loadPrompts } from "./load_prompts.ts";

const prompts = await loadPrompts();

/** The person pressed Ctrl+C or Esc. */
export class Cancelled extends Error {}

async function given<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const value = await prompt;
  if (typeof value === "symbol") throw new Cancelled();
  return value as Exclude<T, symbol>;
}

/** One of the options' keys. An option without a label is left out. */
export async function menu<Key extends string>(
  message: string,
  options: Record<Key, string | false>,
): Promise<Key> {
  const shown = Object.entries<string | false>(options).flatMap(([value, label]) =>
    label ? [{ value, label }] : []
  );
  return await given(prompts.select({ message, options: shown })) as Key;
}

export async function line(message: string, initial = ""): Promise<string> {
  return await given(prompts.text({ message, initialValue: initial })) ?? "";
}

/** Beside the choices, which go by their index. */
const OTHER = -1;
const SKIP = -2;
const LATER = -3;

async function askText(
  message: string,
  { answer, suggested_text }: Question,
  canSkip: boolean,
): Promise<AnswerInput | null> {
  // A pick of several lines, from the window, does not fit this prompt and so stays as it is.
  const saved = answer?.text ?? "";
  const text = await line(message, saved === oneLine(saved, Infinity) ? saved : "");
  if (text.trim()) return { text };
  const then = await menu("No answer?", {
    later: answer ? "Keep my earlier pick" : "Leave it open",
    skip: canSkip && "Skip it",
    suggested: suggested_text !== null && `Take the recommendation: ${oneLine(suggested_text, 60)}`,
  });
  return then === "later" ? null : then === "skip" ? { skipped: true } : { text: suggested_text ?? "" };
}

/** The person's answer, or null to leave the question as it is. A prompt's is plain text, and cannot be skipped. */
export async function askQuestion(
  question: Question,
  { isPrompt = false } = {},
): Promise<AnswerInput | null> {
  const { kind, choices, answer } = question;
  const canSkip = !isPrompt;
  // An agent's question was printed whole with its message, but a prompt's stands only here.
  const shown = isPrompt || question.literal ? spelledOut : plainLine;
  const message = shown(question.prompt, 200);
  if (kind === "text") return askText(message, question, canSkip);
  const options = [
    ...choices.map(({ label, description, recommended }, value) => ({
      value,
      label: shown(label, 100) + (recommended ? " (recommended)" : ""),
      hint: description ? shown(description, 100) : undefined,
    })),
    { value: OTHER, label: "Other…" },
    ...canSkip ? [{ value: SKIP, label: "Skip" }] : [],
  ];
  const before = choices.flatMap(({ label }, i) => answer?.selected.includes(label) ? [i] : [])
    .concat(answer?.other ? OTHER : [], answer?.skipped ? SKIP : []);
  const picked = kind === "multi"
    ? await given(prompts.multiselect({ message, options, initialValues: before, required: false }))
    : [
      await given(
        prompts.select({
          message,
          options: [...options, { value: LATER, label: "Leave it open" }],
          initialValue: before[0],
        }),
      ),
    ];
  const selected = picked.flatMap((i) => choices[i]?.label ?? []);
  const other = picked.includes(OTHER)
    ? await line("Your own answer", oneLine(answer?.other ?? "", Infinity))
    : "";
  if (selected.length || other.trim()) return { selected, other };
  return picked.includes(SKIP) ? { skipped: true } : null;
}
