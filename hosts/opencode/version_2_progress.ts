/** The tool steps and the usage of OpenCode 2's sessions, read from its events. */
import type { Sessions } from "./sessions.ts";
import { contextTokens } from "./tokens.ts";
import type { Context, Event, ModelRef } from "./version_2_api.ts";
import { callKey } from "./version_2_dialogs.ts";

export class Progress {
  /** The size of each model's context, by provider and id. */
  readonly #limits = new Map<string, Promise<number | undefined>>();
  /** By session, the tool of each call whose input the model is still writing. No later event names it. */
  readonly #tools = new Map<string, Map<string, string>>();

  constructor(readonly sessions: Sessions, readonly models: Context["model"]) {}

  hear({ type, data = {} }: Event): Promise<void> | void {
    const { sessions } = this;
    const { sessionID = "", assistantMessageID: messageID = "", id = "", name = "", model, tokens } = data;
    if (!sessions.has(sessionID)) return;
    const call = callKey({ messageID, id });
    switch (type) {
      case "session.tool.input.started":
        return void this.#tools.set(sessionID, (this.#tools.get(sessionID) ?? new Map()).set(call, name));
      case "session.tool.called":
        return sessions.turns.callBegan(
          sessionID,
          call,
          this.#tools.get(sessionID)?.get(call) ?? "a tool",
          data.input,
        );
      case "session.tool.success":
        return sessions.turns.callEnded(
          sessionID,
          call,
          "done",
          data.content?.flatMap(({ text }) => text ?? []).join("\n"),
        );
      case "session.tool.failed":
        return sessions.turns.callEnded(sessionID, call, "failed", data.error?.message);
      case "session.step.started":
        return model && this.#uses(sessionID, model);
      case "session.step.failed":
      case "session.step.ended":
        this.#tools.delete(sessionID);
        return sessions.used(sessionID, { contextTokens: tokens && contextTokens(tokens) });
      case "session.compaction.ended":
        return sessions.used(sessionID, { contextTokens: null });
      case "session.usage.updated":
        return sessions.used(sessionID, { costUsd: data.cost });
    }
  }

  async #uses(session: string, { id, providerID }: ModelRef): Promise<void> {
    const key = `${providerID}/${id}`;
    const limit = this.#limits.get(key) ?? this.sessions.attempt(
      "tell how full the context is",
      async () =>
        (await this.models.list()).data.find((each) => each.id === id && each.providerID === providerID)
          ?.limit.context,
    );
    this.#limits.set(key, limit);
    this.sessions.used(session, { model: id, contextLimit: await limit });
  }
}
