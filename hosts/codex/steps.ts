/** The items of a thread's running turn, as steps. */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import type { StepNews } from "../../agent/sessions/protocol.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { toolStep } from "../step_title.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";

const STATES: Record<string, StepNews["state"]> = { inProgress: "running", completed: "done" };
const IN_BACKGROUND =
  "It was still running when the turn ended, and went on in the background. /stop ends it.";

/** Codex gives a command as it calls the shell, as in `/bin/bash -lc 'npm test'`. */
function scriptIn(command: string): string {
  const [, quoted] = /^\S*sh -l?c (.*)$/s.exec(command) ?? [];
  return quoted?.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"/gs,
    (_, single, double) => single ?? double.replace(/\\(.)/gs, "$1"),
  ) ?? command;
}

function textsOf(parts: unknown): string {
  return listOf(parts).flatMap(({ text }) => textOf(text) ?? []).join("\n");
}

/** Undefined for an item that is no call of a tool. */
function callOf(item: Fields): Omit<StepNews, "state"> | undefined {
  const id = `${item.id}`;
  switch (item.type) {
    case "commandExecution":
      return {
        ...toolStep(id, "shell", { command: scriptIn(`${item.command}`) }),
        output: textOf(item.aggregatedOutput),
      };
    case "fileChange": {
      const changes = listOf(item.changes);
      return {
        ...toolStep(id, "edit", { path: changes.map(({ path }) => path).join(", ") }),
        input: changes.map(({ path, diff }) => `${path}\n${diff}`).join("\n"),
      };
    }
    case "mcpToolCall":
      return {
        ...toolStep(id, `${item.server}.${item.tool}`, item.arguments),
        output: textOf(fieldsOf(item.error).message) ?? textsOf(fieldsOf(item.result).content),
      };
    case "dynamicToolCall":
      return { ...toolStep(id, `${item.tool}`, item.arguments), output: textsOf(item.contentItems) };
    case "collabAgentToolCall":
      return toolStep(id, `${item.tool}`, item.prompt);
    case "subAgentActivity":
      return item.kind === "started" ? toolStep(id, "agent", { description: item.agentPath }) : undefined;
    case "webSearch":
      return toolStep(id, "web_search", { query: item.query });
    case "imageView":
      return toolStep(id, "view", { path: item.path });
    case "imageGeneration":
    case "sleep":
      return toolStep(id, item.type, {});
    case "contextCompaction":
      return { id, title: "Compacting the conversation" };
  }
}

export class Steps {
  /** The ids of the turn's commands that have not ended. */
  readonly #running = new Set<unknown>();

  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly threadId: string) {}

  /** Some kinds of item have no status, so `isStart` says whether this is the news of its start. */
  tell(item: Fields, isStart: boolean): void {
    const { feed, threadId } = this;
    const { id, type, status = isStart ? "inProgress" : "completed" } = item;
    const state = STATES[`${status}`] ?? "failed";
    const call = callOf(item);
    if (call) feed.step(threadId, { ...call, state });
    else if (type === "agentMessage" && !isStart && item.phase !== "final_answer") {
      feed.step(threadId, { id: `${id}`, output: textOf(item.text), state });
    }
    if (type === "commandExecution" && state === "running") this.#running.add(id);
    else this.#running.delete(id);
  }

  /** A command outlasts its turn, also one that is interrupted, so a step that has not ended need not have failed. */
  async endTurn(): Promise<void> {
    const { daemon, feed, threadId } = this;
    if (!this.#running.size) return;
    try {
      const { data } = await daemon.request("thread/backgroundTerminals/list", { threadId });
      for (const { itemId } of listOf(data).filter(({ itemId }) => this.#running.has(itemId))) {
        feed.step(threadId, { id: `${itemId}`, output: IN_BACKGROUND, state: "done" });
      }
    } catch (error) {
      feed.log(`failed to list Codex's background commands: ${messageOf(error)}`);
    }
    this.#running.clear();
  }
}
