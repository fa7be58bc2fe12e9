/** `/mcp`: stateless Streamable HTTP, which answers each POST with JSON. core/tools/mcp.ts has the protocol. */
import * as z from "zod";
import { fieldsOf } from "../core/input.ts";
import { CANCELLED, RPC_ERRORS, rpcError, type RpcOutcome } from "../core/rpc/messages.ts";
import { refusal } from "../core/tools/call.ts";
import { answerOf, inRevisionOf, isStateless, type McpRequest } from "../core/tools/mcp.ts";
import { INSTRUCTIONS } from "../core/tools/specs.ts";
import { turnAway } from "../inbox/sessions/outdated.ts";
import { callTool, type Service } from "./call_tool.ts";
import { checkHeaders } from "./headers.ts";

/** Before 2026-07-28, request ids are each client's own, so a client is given an id by which its cancellation finds its call. */
const CLIENT_HEADER = "mcp-session-id";
/** The first release's shim called `/mcp`, with this in `_meta`. */
const OLD_SHIM_META = "inbox/shim";

const messageSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.int()]).optional(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
});
const bodySchema = z.union([messageSchema.transform((one) => [one]), z.array(messageSchema).min(1)]);
type Message = z.infer<typeof messageSchema>;

export type McpHandler = (request: Request) => Promise<Response>;

function refuse(outcome: RpcOutcome, id: Message["id"] | null = null): Response {
  const isUnknownMethod = "error" in outcome && outcome.error.code === RPC_ERRORS.method;
  return Response.json({ jsonrpc: "2.0", id, ...outcome }, { status: isUnknownMethod ? 404 : 400 });
}

/**
 * Begins the response before its JSON is there. Until a response has begun, Deno does not notice that the client of a
 * request over 1 KB has closed the connection, and that is a stateless client's only way to cancel.
 */
function begunResponse(json: Promise<unknown>): Response {
  async function* parts(): AsyncGenerator<string> {
    yield " ";
    yield JSON.stringify(await json);
  }
  const body = ReadableStream.from(parts()).pipeThrough(new TextEncoderStream());
  return new Response(body, { headers: { "content-type": "application/json" } });
}

export function mcpHandler(service: Service, version: string): McpHandler {
  const server = { version, instructions: () => INSTRUCTIONS };
  const open = new Set<{ client: string | null; id: unknown; cancel: AbortController }>();

  /** Undefined for a call that was cancelled, which gets no answer. */
  async function call({ id, params }: Message, request: Request): Promise<RpcOutcome | undefined> {
    if (OLD_SHIM_META in fieldsOf(params._meta)) return { result: refusal(turnAway(service.inbox.presence)) };
    const entry = { client: request.headers.get(CLIENT_HEADER), id, cancel: new AbortController() };
    open.add(entry);
    const { result } = await callTool(service, `${params.name}`, fieldsOf(params.arguments), {
      way: { kind: "direct" },
      shim: undefined,
      signal: AbortSignal.any([request.signal, entry.cancel.signal]),
    });
    open.delete(entry);
    return entry.cancel.signal.aborted ? undefined : { result };
  }

  function notified({ method, params }: McpRequest, { headers }: Request): undefined {
    if (method !== CANCELLED) return;
    const [entry, ...others] = open.values().filter((each) =>
      each.client === headers.get(CLIENT_HEADER) && each.id === params.requestId
    );
    // Clients that pass no id of their own may have used the same request id.
    if (!others.length) entry?.cancel.abort();
  }

  async function answer(message: Message, request: Request): Promise<object[]> {
    const outcome = message.id === undefined
      ? notified(message, request)
      : answerOf(message, server) ?? await call(message, request);
    return outcome ? [{ jsonrpc: "2.0", id: message.id, ...inRevisionOf(message, outcome, version) }] : [];
  }

  return async (request) => {
    const json: unknown = await request.json().catch(() => undefined);
    if (json === undefined) return refuse(rpcError("parse", "Parse error: the body is not JSON."));
    const messages = bodySchema.safeParse(json).data;
    if (!messages) return refuse(rpcError("request", "Invalid request: this is no JSON-RPC request."));
    const [first, isBatch] = [messages[0]!, Array.isArray(json)];
    if (isBatch && messages.some(isStateless)) {
      return refuse(rpcError("request", "Invalid request: this version of MCP has no batches."));
    }
    const mismatch = first.id !== undefined && checkHeaders(first, request.headers);
    if (mismatch) return refuse(mismatch, first.id);
    if (first.id !== undefined && isStateless(first)) {
      // Only this revision tells of an error by the status too.
      const outcome = answerOf(first, server);
      if (outcome && "error" in outcome) return refuse(outcome, first.id);
      if (!outcome) return begunResponse(answer(first, request).then(([response]) => response));
    }
    const responses = (await Promise.all(messages.map((message) => answer(message, request)))).flat();
    if (!responses.length) return new Response(null, { status: 202 });
    const response = Response.json(isBatch ? responses : responses[0]);
    if (first.method === "initialize") response.headers.set(CLIENT_HEADER, crypto.randomUUID());
    return response;
  };
}
