/**
 * What an ended turn leaves for the person: a plan, or the questions that the model asked without waiting. Neither is a
 * request of the daemon, so the answer starts the next turn.
 */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { fieldsOf } from "../../core/input.ts";
import type { AnswerOutcome, Dialog, DialogAnswer, DialogQuestion } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";
import { answerMessage } from "./protocol.ts";

const LEAVES_PLAN_MODE =
  "Allow leaves Plan mode, and starts the work in this session with the rights that it has.";
const MAYBE_MOVED = "Another Codex session has begun in this folder, and may be carrying the plan out.";

export class TurnDialog {
  /** Set while the dialog is open. */
  key?: string;
  /** The questions since the last user message, by the id of their item. */
  readonly #asked = new Map<unknown, DialogQuestion[]>();
  #shown?: Dialog;
  /** The model and its effort as they last were outside Plan mode, which has an effort of its own. */
  #beforePlanning: Fields = {};

  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly threadId: string) {}

  /** Takes the thread's items in their order. Taking the latest ones again changes nothing. */
  note({ type, id, questions }: Fields): void {
    if (type === "userMessage") this.#asked.clear();
    if (type !== "agentMessage" || !questions) return;
    this.#asked.set(
      id,
      listOf(questions).map(({ title, options }) => ({
        prompt: `${title}`,
        choices: [options ?? []].flat().map((label) => ({ label: `${label}` })),
      })),
    );
  }

  /** Takes a thread, or its settings, which name the effort differently. */
  noteSettings({ collaborationMode, model, reasoningEffort, effort = reasoningEffort }: Fields): void {
    if (fieldsOf(collaborationMode).mode !== "plan") this.#beforePlanning = { model, effort };
  }

  open(plan: string | undefined): void {
    this.close();
    const questions = [...this.#asked.values()].flat();
    if (plan) this.#show({ kind: "plan", detail: plan, notes: [LEAVES_PLAN_MODE] });
    else if (questions.length) this.#show({ kind: "question", questions });
  }

  /** The terminal's "clear context and implement" moves a plan to a new thread, and tells the old one nothing. */
  neighbourStarted(): void {
    if (!this.key || this.#shown?.kind !== "plan") return;
    this.close();
    this.#show({ ...this.#shown, onlyShown: MAYBE_MOVED });
  }

  close(): void {
    if (this.key) this.feed.close(this.key);
    this.key = undefined;
  }

  async answer(answer: DialogAnswer): Promise<AnswerOutcome> {
    const { daemon, threadId, key } = this;
    const { model, reasoningEffort } = fieldsOf(
      (await daemon.request("thread/read", { threadId })).thread,
    );
    if (key !== this.key) return "gone";
    const text = this.#textOf(answer);
    // Leaving Plan mode changes neither the approval policy nor the sandbox.
    const effort = model === this.#beforePlanning.model ? this.#beforePlanning.effort : reasoningEffort;
    const settings = { model, reasoning_effort: effort ?? null, developer_instructions: null };
    const collaborationMode = "allow" in answer && answer.allow ? { mode: "default", settings } : undefined;
    if (text) await daemon.request("turn/start", { threadId, ...answerMessage(text), collaborationMode });
    this.feed.close(key!);
    return "taken";
  }

  #show(dialog: Dialog): void {
    [this.#shown, this.key] = [dialog, crypto.randomUUID()];
    this.feed.open({ ...dialog, session: this.threadId, key: this.key });
  }

  #textOf(answer: DialogAnswer): string {
    if ("allow" in answer) return answer.allow ? "Implement the plan." : answer.reason;
    return answer.answers.map((each, i) =>
      [this.#shown?.questions?.[i]?.prompt, ...answerStrings(each)].join("\n")
    )
      .join("\n\n");
  }
}
