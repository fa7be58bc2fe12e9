/** Tells an agent's sandbox, where 127.0.0.1 is blocked or is another one, from an Inbox that is only busy. */
import { InboxError, messageOf } from "../core/errors.ts";
import { isIndexing } from "../store/indexing_flag.ts";
import { readRegistry } from "../store/registry.ts";

const IN_A_SANDBOX =
  "In an agent's sandbox, use the Inbox's tools instead, or let this command use the network.";

/** A server that was started without loopback would hold the data folder, and nobody could call it. */
export async function checkLoopback(): Promise<void> {
  try {
    using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    (await Deno.connect({ hostname: "127.0.0.1", port: listener.addr.port })).close();
  } catch (error) {
    throw new InboxError(
      "inbox_unavailable",
      `Loopback is blocked here: ${messageOf(error)}. ${IN_A_SANDBOX}`,
    );
  }
}

/** The kernel takes a connection even for a server that is paused, so a refusal means that none listens in this network. */
export async function isOutOfReach(dir: string): Promise<boolean> {
  const { port } = readRegistry(dir) ?? {};
  if (!port || isIndexing(dir)) return false;
  try {
    (await Deno.connect({ hostname: "127.0.0.1", port, signal: AbortSignal.timeout(500) })).close();
    return false;
  } catch (error) {
    return !(error instanceof DOMException);
  }
}

export function outOfReach(): InboxError {
  return new InboxError(
    "inbox_unavailable",
    `The Inbox is running, but its loopback is blocked from here: one of the two is in a network of its own. ${IN_A_SANDBOX} ` +
      'If this is your own terminal, run "inbox restart".',
  );
}
