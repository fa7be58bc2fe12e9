/** The live sessions, and what they wait on. */
import { computed, type ReadonlySignal } from "@preact/signals";
import { SessionCopy } from "../../../core/sessions/session_copy.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";

let copy = new SessionCopy();

/** It fetches only the sessions that have changed, and stays the same list if none has. */
export const fetchedSessions: Fetched<SessionSummary[]> = new Fetched(async () => {
  const all = await copy.catchUp((after) =>
    call("GET /sessions/changes", { query: { after, machines: true } })
  );
  const before = sessions.peek();
  return all.length === before.length && all.every((each, i) => each === before[i]) ? before : all;
});
export const sessions: ReadonlySignal<SessionSummary[]> = computed(() => fetchedSessions.last.value ?? []);

const byConversation = computed(() => new Map(sessions.value.map((each) => [each.conversation_id, each])));

/** The live session of a conversation. */
export function sessionIn(threadId: string): SessionSummary | undefined {
  return byConversation.value.get(threadId);
}

export function forgetSessions(): void {
  [copy, fetchedSessions.last.value] = [new SessionCopy(), undefined];
}

export function sessionsOn(machine: string | undefined): SessionSummary[] {
  return sessions.value.filter((session) => session.machine === machine);
}

/** Whether "Send now" would reach one of a machine's sessions sooner than Send. */
export function canSteer(machine: string | undefined, agents: { session: string }[]): boolean {
  return sessionsOn(machine).some(({ session, steers, state }) =>
    steers && state !== "idle" && agents.some((agent) => agent.session === session)
  );
}
