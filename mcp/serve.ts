/** `/mcp`: stateless Streamable HTTP, with one SDK server for each request. */
// The SDK's `./*` export names no types for a path that ends in `.js`.
// @ts-types="@modelcontextprotocol/sdk/server"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { InboxError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { oneLine } from "../core/text.ts";
import { refusal } from "../core/tools/call.ts";
import type { Served } from "./tool.ts";
import { readThread } from "./tools/read_thread.ts";
import { resolveMessage } from "./tools/resolve_message.ts";
import { sendMessage } from "./tools/send_message.ts";
import { waitForReply } from "./tools/wait_for_reply.ts";

const INSTRUCTIONS =
  `Inbox is where the person you work for answers their agents' questions. They run several agents and may not be watching this conversation.

When you need their decision, ask with send_message and keep working on whatever does not depend on it. Its description has the question format, and its result says whether the reply arrives by itself or needs wait_for_reply. Call resolve_message when the matter is done.

Only the person can answer. Silence, a skip and a resolved thread are not approval.`;

const TOOLS = new Map(
  [sendMessage, readThread, resolveMessage, waitForReply].map((tool) => [tool.listing.name, tool]),
);
const LISTING = { tools: [...TOOLS.values()].map((tool) => tool.listing) };

/** The SDK would otherwise build a JSON Schema compiler for each request. Only elicitation uses it. */
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error("The Inbox does not elicit");
  },
};

export interface McpOptions extends Served {
  version: string;
  /** Turns whatever was thrown into the error that the caller sees. */
  explain(error: unknown): InboxError;
}

export async function serveMcp(request: Request, options: McpOptions): Promise<Response> {
  const { inbox, url, version, explain } = options;
  const server = new Server({ name: "inbox", version }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
    jsonSchemaValidator,
  });
  server.setRequestHandler(ListToolsRequestSchema, () => LISTING);
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    try {
      const tool = TOOLS.get(params.name);
      if (tool) return await tool.call({ inbox, url }, params.arguments ?? {}, params._meta, request.signal);
      throw new InboxError(
        "not_found",
        `There is no tool "${oneLine(params.name, 60)}". Use ${[...TOOLS.keys()].join(", ")}.`,
      );
    } catch (error) {
      return refusal(explain(error));
    }
  });
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: true,
    maxRequestBodySize: LIMITS.requestBytes,
  });
  await server.connect(transport);
  return transport.handleRequest(request);
}
