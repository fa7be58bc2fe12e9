/** Why Claude Code asks, as a card's notes. Its warnings come this way too. */
import type { Verdict } from "./engine.ts";

/** Claude Code starts many reasons with this sentence, which only repeats what the card shows. */
const STOCK_SENTENCE = /^Claude requested permissions to .*?, but you haven't granted it yet\.\s*/;
const UNTOLD = "Claude Code does not tell Inbox why it asks. Its terminal may say.";

/** Whether Claude Code asks only because nothing allows the call, and not because a rule, a hook or a setting says to ask. */
export function asksByDefault({ decision, rule, hook, plugin, setting, ceiling }: Verdict = {}): boolean {
  return decision === "ask" && !(rule || hook || plugin || setting || (ceiling && ceiling !== "allow"));
}

export function reasonNotes(verdict?: Verdict): string[] {
  // A mod that stands before Inbox's can ask about a call that Inbox saw allowed.
  if (verdict?.decision !== "ask") return [UNTOLD];
  const { reason = "", rule, hook, plugin, setting, ceiling } = verdict;
  const asker = plugin ? `The plugin ${plugin}` : hook && `A ${hook} hook`;
  return [
    asker ? `${asker} asks${reason ? `: ${reason}` : "."}` : reason.replace(STOCK_SENTENCE, ""),
    rule && `The rule ${rule} says to ask.`,
    setting && `The setting ${setting} says to ask.`,
    ceiling === "ask" && "Your organization says to ask.",
  ].flatMap((note) => note || []);
}
