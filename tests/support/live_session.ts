// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A live session whose scripted adapter raises dialogs. */
import { turnIdOf } from "../../store/ids.ts";
import { adapter } from "./adapter.ts";
import { read } from "./files.ts";
import { until } from "./waiting.ts";

export const PERMISSION = { kind: "permission", title: "Run this command?", detail: "rm -rf build" };
export const LARGE_PERMISSION = { ...PERMISSION, detail: "echo 12345 ".repeat(91_000) };

export const sessionsOf = async (box) => (await box.api("sessions")).sessions;

export async function liveSession(box, session = "s/1", { prompts = "answer", about, ...options } = {}) {
  const host = await adapter(box, session, { env: prompts ? { INBOX_PROMPTS: prompts } : {}, ...options });
  await host.notify("session/about", { steers: true, attended: true, ...about });
  await host.tell("start");
  const listed = (isSo = () => true) =>
    until(async () =>
      (await sessionsOf(box).catch(() => [])).find((each) => each.session === session && isSo(each))
    );
  let keys = 0;
  const conversationId = (await listed()).conversation_id;
  const isAttended = about?.attended ?? true;
  const untilStored = (edge, id) =>
    isAttended && until(
      () => box.logFiles.some((path) => read(path).includes(turnIdOf(session, edge, id))),
      `a turn's ${edge} to be stored`,
    );
  /** Without `typed`, it is a turn that a wake began. Like `endTurn`, it returns the listed session once that is stored. */
  async function startTurn(typed?, id = crypto.randomUUID()) {
    await host.notify("turn/start", { id, typed });
    await host.tell("busy");
    await untilStored("start", id);
    return listed(({ state }) => state !== "idle");
  }
  async function endTurn({ id = crypto.randomUUID(), outcome = "finished", words = "", ...more } = {}) {
    await host.notify("turn/end", { id, outcome, words, ...more });
    await host.tell("idle");
    await untilStored("end", id);
    return listed(({ state }) => more.continues || state !== "working");
  }
  return {
    ...host,
    id: (await listed(({ wakes }) => wakes)).id,
    listed,
    /** Opens a dialog, and returns its prompt with the adapter's key. */
    async raise(dialog = PERMISSION) {
      const known = (await listed()).prompts.map(({ id }) => id);
      const isNew = ({ id }) => !known.includes(id);
      const key = `${++keys}`;
      await host.notify("dialog/open", { key, ...dialog });
      return { ...(await listed(({ prompts }) => prompts.some(isNew))).prompts.find(isNew), key };
    },
    conversationId,
    startTurn,
    endTurn,
    async finishTurn(words) {
      await startTurn();
      return endTurn({ words });
    },
  };
}

export function answerPrompt(box, { id, questions }, ...answers) {
  return box.api(`prompts/${id}/answer`, {
    questions: answers.map((answer, i) => ({ key: questions[i]?.key ?? "", answer })),
  });
}

/** Has a host start so many more sessions, `other-0` and on, and waits until they are listed. */
export async function startSessions(box, host, count) {
  const before = (await sessionsOf(box)).length;
  for (let i = 0; i < count; i++) {
    await host.notify("session/event", { session: `other-${i}`, event: "start" });
  }
  await until(async () => (await sessionsOf(box)).length === before + count);
}
