/** `/mcp`: stateless Streamable HTTP, with one SDK server for each request. */
// The SDK's `./*` export names no types for a path that ends in `.js`.
// @ts-types="@modelcontextprotocol/sdk/server"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { parseInput } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { INSTRUCTIONS, TOOL_LIST } from "../core/tools/specs.ts";
import { callTool, type Service, shimFacts } from "./call_tool.ts";

/** In `_meta`, for shims from before there were connections: their facts, and the replies that they have to confirm. */
const META = { facts: "inbox/shim", handed: "inbox/handed" };
const CLIENT_HEADER = "mcp-session-id";

/** The SDK would otherwise build a JSON Schema compiler for each request. Only elicitation uses it. */
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error("The Inbox does not elicit");
  },
};

export type McpHandler = (request: Request) => Promise<Response>;

export function mcpHandler(service: Service, version: string): McpHandler {
  /** Request ids are each client's own, so a client is given an id by which its cancellation finds its call. */
  const open = new Set<{ client: string | null; id: unknown; cancel: AbortController }>();

  return async (request) => {
    const client = request.headers.get(CLIENT_HEADER);
    const server = new Server({ name: "inbox", version }, {
      capabilities: { tools: {} },
      instructions: INSTRUCTIONS,
      jsonSchemaValidator,
    });
    /** Whether each call of this request was cancelled. */
    const cancels: AbortController[] = [];
    server.setRequestHandler(ListToolsRequestSchema, () => TOOL_LIST);
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
      const shim = parseInput(shimFacts.optional(), params._meta?.[META.facts]);
      const call = { client, id: requestId, cancel: new AbortController() };
      open.add(call);
      cancels.push(call.cancel);
      const { result, handed } = await callTool(service, params.name, params.arguments ?? {}, {
        way: { kind: shim ? "bridge" : "direct" },
        shim,
        signal: AbortSignal.any([request.signal, call.cancel.signal]),
      });
      open.delete(call);
      return shim ? { ...result, _meta: { [META.handed]: handed.map(({ reply_id }) => reply_id) } } : result;
    });
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) => {
      const [call, ...others] = open.values().filter((each) =>
        each.client === client && each.id === params.requestId
      );
      // Clients that pass no id of their own may have used the same request id.
      if (!others.length) call?.cancel.abort();
    });

    const transport = new WebStandardStreamableHTTPServerTransport({
      enableJsonResponse: true,
      maxRequestBodySize: LIMITS.requestBytes,
    });
    await server.connect(transport);
    const response = await transport.handleRequest(request);
    // A cancelled request gets no answer.
    if (cancels.length && cancels.every(({ signal }) => signal.aborted)) {
      return new Response(null, { status: 202 });
    }
    if (server.getClientVersion()) response.headers.set(CLIENT_HEADER, crypto.randomUUID());
    return response;
  };
}
