/** Asks the supervisor to run the person's notify command, once for each message or prompt that has waited unseen. */
import { setTimeout as sleep } from "node:timers/promises";
import { withMachineIds } from "../../core/machines/ids.ts";
import { type News, newsOfRow, NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { newsOfWait } from "../../core/sessions/overdue.ts";
import type { Row } from "../../core/wire.ts";
import { listSections } from "../../inbox/threads/list.ts";
import { shortHash } from "../../store/ids.ts";
import { readPushed, writePushed } from "../../store/pushed.ts";
import { readSettings } from "../../store/settings.ts";
import { explain, type Instance } from "../instance.ts";
import { joinedSections } from "../machines/joined.ts";
import { KNOWN_ROWS } from "../machines/machine.ts";

/** The least time between two reads of the lists, in milliseconds. */
const BETWEEN_LOOKS = 1_000;

interface Waiting {
  /** The delay is counted for this id. A thread keeps it, so an agent that keeps writing does not put the push off. */
  id: string;
  /** Each key is pushed once. A thread gets a new one with each message. */
  key: string;
  news: News;
  /** What its link opens. */
  thread: string;
}

/** A conversation's prompts and ended turns are pushed as its session's waits, and not as unseen messages too. */
function hasUnseenMessage({ unseen, kind, section, questions }: Row): boolean {
  return unseen && section !== "quiet" && (kind === "messages" || section === "new" || questions.open > 0);
}

/** Lists what waits on the person and has not been seen, the most urgent first. */
async function unseenNow({ inbox, machines }: Instance): Promise<Waiting[]> {
  const { finished_turn_notifications } = readSettings(inbox.dir);
  const waits = machines.sessions.waits.filter(({ prompt }) => prompt || finished_turn_notifications);
  const { sections } = await joinedSections(
    machines,
    { limit: KNOWN_ROWS },
    (query) => listSections(inbox, query),
  );
  return [
    ...waits.map((wait) => ({
      id: wait.key,
      key: wait.key,
      news: newsOfWait(wait),
      thread: wait.session.conversation_id,
    })),
    ...withMachineIds(sections).flatMap(({ threads }) => threads).filter(hasUnseenMessage).map(
      (row) => {
        const thread = row.thread_id;
        return { id: thread, key: `${thread} ${row.last_seq}`, news: newsOfRow(row), thread };
      },
    ),
  ].map((waiting) => ({ ...waiting, key: shortHash(waiting.key) }));
}

/** The address that links lead to: that of the paired device which was used last, or else this machine's own. */
export function windowAddress({ access, registry }: Instance): string {
  return access.list().devices[0]?.origin ?? registry.url;
}

export async function pushUnseen(instance: Instance): Promise<never> {
  const { inbox: { dir, index, watch }, machines, push, tell } = instance;
  const pushed = readPushed(dir);
  /** When each id was first found waiting, by `performance.now()`, since the wall clock can be set back. */
  let firstMet = new Map<string, number>();

  /** Pushes what has waited for `after` seconds. Resolves with the milliseconds until more is due, if anything waits. */
  async function pushDue(after: number): Promise<number | undefined> {
    const fresh = (await unseenNow(instance)).filter(({ key }) => !pushed.has(key));
    const now = performance.now();
    firstMet = new Map(fresh.map(({ id }) => [id, firstMet.get(id) ?? now]));
    const leftOf = ({ id }: Waiting): number => firstMet.get(id)! + after * 1000 - now;
    const due = fresh.filter((each) => leftOf(each) <= 0);
    if (!due[0]) return fresh.length ? Math.min(...fresh.map(leftOf)) : undefined;
    const link = `${windowAddress(instance)}/#${new URLSearchParams({ thread: due[0].thread })}`;
    const { title, body } = notificationText(due[0].news, due.length);
    tell({ type: "run_notify_command", text: `${title}: ${body}\n${link}\n` });
    for (const { key } of due) pushed.add(key);
    writePushed(dir, pushed);
    await sleep(NOTIFICATION_INTERVAL - BETWEEN_LOOKS);
    return 0;
  }

  const state = (): string =>
    `${[push.after, index.cursor(), machines.sessions.waitsVersion, machines.version, machines.cursor]}`;
  while (true) {
    await watch.until(() => push.after !== null, { topics: [] });
    const looked = state();
    const left = await pushDue(push.after ?? 0).catch((error) => void explain(instance, error));
    await Promise.all([watch.until(() => state() !== looked, { timeout: left }), sleep(BETWEEN_LOOKS)]);
  }
}
