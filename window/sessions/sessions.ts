/** The live sessions, and what they wait on. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type SessionWait, waitsOf } from "../../core/sessions/waits.ts";
import type { Session } from "../../core/sessions/wire.ts";

export const sessions: Signal<Session[]> = signal([]);
export const waits: ReadonlySignal<SessionWait[]> = computed(() => waitsOf(sessions.value));

export function rowIdOf({ session, prompt }: Pick<SessionWait, "session" | "prompt">): string {
  return prompt ? `prompt/${prompt.id}` : `session/${session.id}`;
}

export function sessionsOn(machine: string | undefined): Session[] {
  return sessions.value.filter((session) => session.machine === machine);
}

/** Whether "Send now" would reach one of a machine's sessions sooner than Send. */
export function canSteer(machine: string | undefined, agents: { session: string }[]): boolean {
  return sessionsOn(machine).some(({ session, steers, state }) =>
    steers && state !== "idle" && agents.some((agent) => agent.session === session)
  );
}
