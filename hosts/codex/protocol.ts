/** What Inbox says to any server of Codex, be that its daemon or one that was started for a single request. */
import type { SessionWake } from "../../agent/delivery/protocol.ts";
import { fieldsOf } from "../../core/input.ts";
import { type Peer, Refused } from "../../core/rpc/peer.ts";
import { VERSION } from "../../core/version.ts";

const CLIENT_INFO = { name: "inbox", version: VERSION };

/** A refusal keeps only its code, because Codex's own words may quote the person's text, and errors are logged. */
export function ask(
  peer: Peer,
  method: string,
  params: object,
  timeout?: number,
): Promise<Record<string, unknown>> {
  return peer.request(method, params, { timeout }).then(fieldsOf, (error) => {
    throw error instanceof Refused ? new Refused(`${method}: error ${error.code}`, error.code) : error;
  });
}

export async function initialize(peer: Peer, capabilities: object, timeout?: number): Promise<void> {
  const params = { clientInfo: CLIENT_INFO, capabilities: { experimentalApi: true, ...capabilities } };
  await ask(peer, "initialize", params, timeout);
  peer.notify("initialized", {});
}

/** Starts the client id of each message that Inbox sends, which tells it from what the person typed. */
export const OURS = "inbox-";

export function clientIdOf({ reply_id, attempt }: SessionWake): string {
  return `${OURS}${reply_id}-${attempt}`;
}

/** The words of an answer to a prompt, as a message. */
export function answerMessage(text: string): object {
  return { clientUserMessageId: OURS + crypto.randomUUID(), input: inputOf(text) };
}

export function inputOf(text: string): object[] {
  return [{ type: "text", text }];
}
