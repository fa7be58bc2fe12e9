/** A Copilot session's model, context and usage limits. Copilot counts its cost in requests and credits, and not in dollars. */
import { messageOf } from "../../core/errors.ts";
import type { ShimClient } from "../shim_client.ts";
import { onOwn, type Session } from "./api.ts";

export function followUsage(session: Session, shim: ShimClient, firstModel?: string): void {
  const { sessionId } = session;
  let model: string | undefined;
  function tellModel(current?: string): void {
    if (current !== model) shim.usage(sessionId, { model: model = current });
  }
  async function tellLimits(): Promise<void> {
    try {
      const limits = Object.entries((await session.rpc.quota.get()).snapshots)
        .filter(([, quota]) => !quota.isUnlimitedEntitlement && quota.entitlementRequests > 0)
        .map(([name, { remainingPercentage, resetDateEpochMs }]) => ({
          name: name.replaceAll("_", " "),
          usedPercent: 100 - remainingPercentage,
          resetsAt: resetDateEpochMs ? new Date(resetDateEpochMs).toISOString() : undefined,
        }));
      shim.usage(sessionId, { limits });
    } catch (error) {
      shim.describe(sessionId, { lacks: `Copilot does not tell its usage limits: ${messageOf(error)}` });
    }
  }

  onOwn(session, "session.model_change", ({ data }) => tellModel(data.newModel));
  onOwn(session, "assistant.usage", ({ data }) => tellModel(data.model));
  onOwn(session, "session.usage_info", ({ data: { currentTokens, tokenLimit } }) => {
    shim.usage(sessionId, { contextTokens: currentTokens, contextLimit: tokenLimit });
  });
  onOwn(session, "session.compaction_complete", ({ data }) => {
    shim.usage(sessionId, { contextTokens: data.postCompactionTokens });
  });
  onOwn(session, "session.idle", tellLimits);
  tellModel(firstModel);
  void tellLimits();
}
