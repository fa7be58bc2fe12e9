/** Health, the tools' endpoint and stop. */
import type { McpHandler } from "../../mcp/serve.ts";
import { challengeOf, proofOf } from "../../store/secrets.ts";
import { checkThisPort } from "../guards.ts";
import { type Instance, serviceOf } from "../instance.ts";
import { OK, type Operations } from "./operation.ts";

let mcp: Promise<McpHandler> | undefined;

/** Shims do not call /mcp, so its code is loaded at the first call, and not at every start. */
async function loadMcp(instance: Instance): Promise<McpHandler> {
  return (await import("../../mcp/serve.ts")).mcpHandler(serviceOf(instance), instance.registry.version);
}

export const controlOperations = {
  async "GET /health"({ instance: { registry, update, identity }, inbox, query: { nonce } }) {
    const { version, serverSession, pid, token } = registry;
    const challenge = nonce && challengeOf(inbox.dir, nonce);
    const proofs = challenge &&
      { proof: await proofOf(token, challenge), signature: await identity.sign(challenge) };
    return { ...OK, app: "inbox", version, serverSession, pid, update, ...proofs };
  },
  "POST /mcp": async ({ instance, http }) => (await (mcp ??= loadMcp(instance)))(http.req.raw),
  "POST /control/stop"({ instance, body, http }) {
    checkThisPort(instance, http);
    // The answer gets a moment to leave. Writes are synchronous, so no moment is a bad one to exit.
    setTimeout(() => instance.tell({ type: "exit", why: body.restart ? "restart" : "stop" }), 10);
    return OK;
  },
} satisfies Partial<Operations>;
