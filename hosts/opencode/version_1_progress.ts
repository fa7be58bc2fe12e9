/** The tool steps and the usage of OpenCode 1's sessions, read from what it tells a plugin anyway. */
import type { Sessions } from "./sessions.ts";
import { contextTokens } from "./tokens.ts";
import type { Model, Part } from "./version_1_api.ts";
import type { MessageInfo } from "./version_1_turns.ts";

export class Progress {
  /** The size of each model's context, by provider and id. */
  readonly #limits = new Map<string, number | undefined>();

  constructor(readonly sessions: Sessions) {}

  /** A request is going to this model. It may be for a title, so it does not say which model the session has. */
  requested({ providerID, id, limit }: Model): void {
    this.#limits.set(`${providerID}/${id}`, limit?.context);
  }

  message(session: string, { role, summary, finish, error, providerID, modelID, tokens }: MessageInfo): void {
    // A fork tells of each message that it copies.
    if (role !== "assistant" || !this.sessions.turns.isBusy(session)) return;
    // A compaction may use another model, and its tokens count the context that it frees.
    if (summary) return this.sessions.used(session, { contextTokens: finish && !error ? null : undefined });
    this.sessions.used(session, {
      model: modelID,
      contextTokens: tokens && contextTokens(tokens),
      contextLimit: this.#limits.get(`${providerID}/${modelID}`),
    });
  }

  part({ id, sessionID, tool, state }: Part): void {
    if (!tool || !state) return;
    const { turns } = this.sessions;
    if (state.status === "running") turns.callBegan(sessionID, id, tool, state.input);
    if (state.status === "completed") turns.callEnded(sessionID, id, "done", state.output);
    if (state.status === "error") turns.callEnded(sessionID, id, "failed", state.error);
  }
}
