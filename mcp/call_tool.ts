/** Runs one tool call, whichever way it came. */
import type { Called } from "../core/connection.ts";
import { InboxError } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { refusal, success } from "../core/tools/call.ts";
import type { Call } from "./tool.ts";
import { listDecisions } from "./tools/list_decisions.ts";
import { readThread } from "./tools/read_thread.ts";
import { resolveMessage } from "./tools/resolve_message.ts";
import { sendMessage } from "./tools/send_message.ts";
import { waitForReply } from "./tools/wait_for_reply.ts";

const TOOLS = new Map(
  [sendMessage, readThread, resolveMessage, waitForReply, listDecisions].map((tool) => [tool.name, tool]),
);

/** The Inbox that is served. */
export interface Service extends Pick<Call, "inbox" | "url"> {
  /** Turns whatever was thrown into the error that the caller sees. */
  explain(error: unknown): InboxError;
}

/** It never throws: a failure is a refusal. */
export async function callTool(
  { inbox, url, explain }: Service,
  toolName: string,
  input: Record<string, unknown>,
  call: Pick<Call, "way" | "shim" | "signal">,
): Promise<Called> {
  try {
    const tool = TOOLS.get(toolName);
    if (!tool) {
      throw new InboxError(
        "not_found",
        `There is no tool "${oneLine(toolName, 60)}". Use ${[...TOOLS.keys()].join(", ")}.`,
      );
    }
    const served = await tool.run(input, { inbox, url, ...call });
    return { result: success(served), handed: served.handed ?? [] };
  } catch (error) {
    return { result: refusal(explain(error)), handed: [] };
  }
}
