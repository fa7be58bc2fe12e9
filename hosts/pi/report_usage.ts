/** A Pi session's model, context and cost. Pi knows of no usage limits. */
import type { ShimClient } from "../shim_client.ts";
import { type Pi, sessionOf, type Usage } from "./api.ts";

const costOf = (usage?: Usage): number => usage?.cost?.total ?? 0;

export function reportUsage(pi: Pi, shim: ShimClient): void {
  /** It stays 0, and so untold, with a model whose prices Pi does not know. */
  let cost = 0;
  for (const name of ["session_start", "model_select", "session_compact", "session_tree"]) {
    pi.on(name, (_event, context) => {
      const entries = context.sessionManager.getEntries();
      cost = entries.reduce((sum, { usage, message }) => sum + costOf(usage ?? message?.usage), 0);
      const { tokens, contextWindow } = context.getContextUsage() ?? {};
      shim.usage(sessionOf(context), {
        model: context.model?.id,
        contextTokens: tokens,
        contextLimit: contextWindow,
        costUsd: cost || undefined,
      });
    });
  }
  // Within a turn, each answer's own numbers spare Pi a pass through the whole session.
  pi.on("message_end", ({ message }, context) => {
    cost += costOf(message?.usage);
    const contextTokens = message?.role === "assistant" && message.usage?.totalTokens;
    if (contextTokens) shim.usage(sessionOf(context), { contextTokens, costUsd: cost || undefined });
  });
}
