import { READ_THREAD } from "../../core/tools/specs.ts";
import { defineTool, namedThread, type Tool } from "../tool.ts";
import { listThreads } from "./thread_list.ts";
import { readMessages } from "./thread_messages.ts";

export const readThread: Tool = defineTool(READ_THREAD, (input, context) => {
  const thread = namedThread(context.inbox, input);
  return thread ? readMessages(context, thread, input) : listThreads(context, input);
});
