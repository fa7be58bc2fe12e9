/** The person asks for a closed session to be opened again. What it is owed is then delivered as after any resume. */
import { InboxError } from "../../core/errors.ts";
import { storedFacts } from "../conversations/facts.ts";
import { findThread } from "../threads/find.ts";
import { namesOf } from "../threads/views.ts";
import { ANSWER_WITHIN } from "./start_session.ts";
import type { Starts } from "./starts.ts";
import { terminalOf } from "./terminal_of.ts";
import { startFailed } from "./views.ts";

export async function resumeSession(starts: Starts, threadId: string): Promise<void> {
  const { inbox, list } = starts;
  const { presence, watch, history } = inbox;
  const { session, host, worktree } = namesOf(inbox, findThread(inbox, threadId)).author;
  const signal = AbortSignal.timeout(ANSWER_WITHIN);
  const isRunning = (): boolean => inbox.live.latest(session) !== undefined;

  // Just after a restart or a dropped connection, the session may be on its way back.
  await watch.until(() => isRunning() || presence.isGone(session), { signal });
  if (isRunning()) return;
  // An open terminal may still have it, with only its shim gone. That is no sign for a host whose terminals cannot be told apart.
  const terminal = inbox.hosts.get(host)?.isFoundByFolder ? undefined : await terminalOf(starts, session);
  if (isRunning()) return;
  const earlier = list.pending.findLast((each) => each.session === session && !each.idempotency);
  const underWay = earlier?.state === "failed" ? undefined : earlier;
  if (!underWay && (terminal || !presence.isGone(session))) {
    const advice = terminal
      ? `Run "inbox attach ${terminal}" on its machine to see.`
      : "Try again in two minutes.";
    throw new InboxError("session_changed", `That session may still be running. ${advice}`);
  }
  const folder = storedFacts(history, session)?.start_folder ?? worktree;
  const start = underWay ?? starts.begin({ host: host ?? "", folder, session, words: "" }, earlier);
  await starts.settled(start, signal);
  if (start.state !== "live") throw startFailed(start);
}
