/** Runs one tool call, whichever way it came. */
import * as z from "zod";
import type { Called } from "../core/connection.ts";
import { InboxError } from "../core/errors.ts";
import { name, path, scriptQuestion, uploads } from "../core/requests.ts";
import { oneLine } from "../core/text.ts";
import { refusal, type ShimFacts, success } from "../core/tools/call.ts";
import type { Call } from "./tool.ts";
import { listDecisions } from "./tools/list_decisions.ts";
import { readThread } from "./tools/read_thread.ts";
import { resolveMessage } from "./tools/resolve_message.ts";
import { sendMessage } from "./tools/send_message.ts";
import { waitForReply } from "./tools/wait_for_reply.ts";

const TOOLS = new Map(
  [sendMessage, readThread, resolveMessage, waitForReply, listDecisions].map((tool) => [tool.name, tool]),
);

export const shimFacts: z.ZodType<ShimFacts> = z.object({
  worktree: path.optional(),
  branch: name.nullish(),
  wakes: z.boolean(),
  lasting: z.boolean().optional(),
  attachments: uploads,
  question: scriptQuestion.optional(),
  warnings: z.array(name).max(20).optional(),
  limit: z.object({ bytes: z.int().min(1), lines: z.int().min(1).optional() }).optional(),
  retried: z.boolean().optional(),
});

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
