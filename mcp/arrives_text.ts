import type { ShimFacts } from "../core/connection.ts";

/**
 * What an agent is told when a courier will bring its reply. A one-shot run ends with its turn, so where the host
 * cannot rule that out, the agent hears both cases. `call` is the wait that it would then need.
 */
export function arrivesText({ lasting }: ShimFacts, call: string): string {
  return lasting
    ? "Any reply will arrive by itself, as a user message in this session. Do not wait or poll: carry on with other work, or end your turn."
    : "Any reply will arrive by itself, as a user message, but only while this session stays open. " +
      `A one-shot run exits when its turn ends: if this is one, or you cannot tell, and you need the reply, call ${call}.`;
}
