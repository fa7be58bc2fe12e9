/** Over HTTP, a request repeats parts of its body in headers. A proxy may go by those, so the two have to agree. */
import { Buffer } from "node:buffer";
import { rpcError, type RpcOutcome } from "../core/rpc/messages.ts";
import {
  HANDSHAKE_REVISIONS,
  isStateless,
  type McpRequest,
  revisionOf,
  STATELESS_REVISION,
  unsupportedRevision,
} from "../core/tools/mcp.ts";

const REVISION_HEADER = "MCP-Protocol-Version";

/** A name that a header cannot hold as it is comes in Base64, between two marks. */
function decoded(name: string | null): string | null {
  const base64 = /^=\?base64\?(.*)\?=$/.exec(name ?? "")?.[1];
  return base64 === undefined ? name : Buffer.from(base64, "base64").toString();
}

/** The error, if the headers do not fit the request. */
export function checkHeaders(request: McpRequest, headers: Headers): RpcOutcome | undefined {
  const { method, params } = request;
  const revision = headers.get(REVISION_HEADER);
  if (!isStateless(request)) {
    if (!revision || method === "initialize" || HANDSHAKE_REVISIONS.includes(revision)) return undefined;
    return revision === STATELESS_REVISION
      ? rpcError("params", "Invalid params: _meta has to name the protocol's version too.")
      : unsupportedRevision(revision);
  }
  const wrong = revision !== revisionOf(request) && REVISION_HEADER ||
    headers.get("Mcp-Method") !== method && "Mcp-Method" ||
    method === "tools/call" && decoded(headers.get("Mcp-Name")) !== params.name && "Mcp-Name";
  return wrong
    ? rpcError("headers", `Header mismatch: ${wrong} is missing, or differs from the body.`)
    : undefined;
}
