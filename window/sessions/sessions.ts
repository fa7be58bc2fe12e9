/** The live sessions, and what they wait on. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { coalesced } from "../../core/coalesced.ts";
import { messageOf } from "../../core/errors.ts";
import { SessionCopy } from "../../core/sessions/session_copy.ts";
import { type SessionWait, waitsOf } from "../../core/sessions/waits.ts";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { call } from "../connection/api.ts";

export const sessions: Signal<SessionSummary[]> = signal([]);
export const waits: ReadonlySignal<SessionWait[]> = computed(() => waitsOf(sessions.value));

/** Why the last read failed. The sessions are then those from before. */
export const sessionsFailure: Signal<string | null> = signal(null);

let copy = new SessionCopy();

/** Fetches only the sessions that have changed. */
export const refreshSessions: () => Promise<void> = coalesced(async () => {
  try {
    const all = await copy.catchUp((after) =>
      call("GET /sessions/changes", { query: { after, machines: true } })
    );
    const before = sessions.peek();
    if (all.length !== before.length || all.some((each, i) => each !== before[i])) sessions.value = all;
    sessionsFailure.value = null;
  } catch (error) {
    sessionsFailure.value = messageOf(error);
  }
});

export function forgetSessions(): void {
  [copy, sessions.value] = [new SessionCopy(), []];
}

export function rowIdOf({ session, prompt }: Pick<SessionWait, "session" | "prompt">): string {
  return prompt ? `prompt/${prompt.id}` : `session/${session.id}`;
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
