import type { StoredStart } from "../../store/starts.ts";
import type { Inbox } from "../inbox.ts";
import type { Reported } from "../sessions/reported_sessions.ts";

function isStartedBy({ hosts, live }: Inbox, start: StoredStart, said: Reported): boolean {
  if (!said.attended || said.host !== start.host) return false;
  if (start.session) return said.session === start.session;
  if (!hosts.get(start.host)?.isFoundByFolder) return said.terminal === start.id;
  return said.startFolder === start.cwd && said.since >= start.at && said.state === "idle" &&
    !live.standingOf(said).thread_id;
}

/** The live session that a start has become, once a reply can wake it. If several fit, none is taken. */
export function sessionOf(inbox: Inbox, start: StoredStart): string | undefined {
  const { live, presence } = inbox;
  const [session, ...others] = live.list.all.map(({ session }) => session)
    .filter((session) => live.reportsOf(session).some((said) => isStartedBy(inbox, start, said)));
  return session && !others.length && presence.canWake(session) ? session : undefined;
}
