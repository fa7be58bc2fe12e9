/**
 * MCP as Inbox speaks it, on stdio and at `/mcp` alike. Up to 2025-11-25 a client opens with `initialize`. From
 * 2026-07-28 the protocol is stateless: each request names its revision and its client in `_meta`.
 */
import { fieldsOf, isObject, textOf } from "../input.ts";
import { rpcError, type RpcOutcome } from "../rpc/messages.ts";
import { TOOL_LIST } from "./specs.ts";

export const STATELESS_REVISION = "2026-07-28";
/** The revisions that `initialize` can agree on, newest first. */
export const HANDSHAKE_REVISIONS: readonly string[] = [
  "2025-11-25",
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
  "2024-10-07",
];
const REVISIONS = [STATELESS_REVISION, ...HANDSHAKE_REVISIONS];

const META = "io.modelcontextprotocol/";
/** The instructions hold a project's decisions, and an upgrade changes the tools, so no client should keep either. */
export const UNCACHED = { ttlMs: 0, cacheScope: "private" };

export interface McpRequest {
  method: string;
  params: Record<string, unknown>;
}

/** What a server tells a client of itself. */
export interface McpServer {
  version: string;
  /** Those besides its tools. */
  capabilities?: object;
  instructions(): string;
}

export function unsupportedRevision(requested: string): RpcOutcome {
  return rpcError("revision", "Unsupported protocol version", { supported: REVISIONS, requested });
}

/** The revision that a request names in its `_meta`. */
export function revisionOf({ params }: McpRequest): unknown {
  return fieldsOf(params._meta)[`${META}protocolVersion`];
}

export function isStateless(request: McpRequest): boolean {
  const revision = revisionOf(request);
  return revision !== undefined && !HANDSHAKE_REVISIONS.some((each) => each === revision);
}

/** What a request says of its client. Only `initialize` and stateless requests say anything. */
export function clientIn(request: McpRequest): { info: unknown; capabilities: unknown } | undefined {
  const { method, params } = request;
  if (!isStateless(request)) {
    return method === "initialize"
      ? { info: params.clientInfo, capabilities: params.capabilities }
      : undefined;
  }
  const meta = fieldsOf(params._meta);
  return { info: meta[`${META}clientInfo`], capabilities: meta[`${META}clientCapabilities`] };
}

/** The revision that an `initialize` agrees on. */
export function agreedRevision({ params }: McpRequest): string {
  return HANDSHAKE_REVISIONS.find((each) => each === params.protocolVersion) ?? HANDSHAKE_REVISIONS[0]!;
}

/** Answers any request but a well-formed tool call, which is the caller's to run. */
export function answerOf(request: McpRequest, server: McpServer): RpcOutcome | undefined {
  const { method, params } = request;
  const stateless = isStateless(request);
  if (stateless) {
    const revision = revisionOf(request);
    if (typeof revision !== "string" || !isObject(clientIn(request)?.capabilities)) {
      return rpcError("params", `Invalid params: _meta needs ${META}protocolVersion and clientCapabilities.`);
    }
    if (revision !== STATELESS_REVISION) return unsupportedRevision(revision);
  }
  const offer = (): object => (
    { capabilities: { tools: {}, ...server.capabilities }, instructions: server.instructions() }
  );
  if (method === "tools/call") {
    if (textOf(params.name) && isObject(params.arguments ?? {})) return undefined;
    return rpcError("params", "Invalid params: tools/call takes a name, and arguments as an object.");
  }
  if (method === "tools/list") return { result: { ...TOOL_LIST, ...stateless && UNCACHED } };
  if (stateless && method === "server/discover") {
    return { result: { supportedVersions: REVISIONS, ...offer(), ...UNCACHED } };
  }
  if (!stateless && method === "initialize") {
    const serverInfo = { name: "inbox", version: server.version };
    return { result: { protocolVersion: agreedRevision(request), serverInfo, ...offer() } };
  }
  return !stateless && method === "ping" ? { result: {} } : rpcError("method", "Method not found");
}

/** Adds to a result what the request's revision wants in every one. */
export function inRevisionOf(request: McpRequest, outcome: RpcOutcome, version: string): RpcOutcome {
  if (!("result" in outcome) || !isStateless(request)) return outcome;
  const _meta = { [`${META}serverInfo`]: { name: "inbox", version } };
  return { result: { resultType: "complete", ...outcome.result, _meta } };
}
