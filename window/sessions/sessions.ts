/** The live sessions, and what they wait on. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type Session, type SessionWait, waitsOf } from "../../core/sessions/wire.ts";

export const sessions: Signal<Session[]> = signal([]);
export const waits: ReadonlySignal<SessionWait[]> = computed(() => waitsOf(sessions.value));

export function rowIdOf({ session, prompt }: Pick<SessionWait, "session" | "prompt">): string {
  return prompt ? `prompt/${prompt.id}` : `session/${session.id}`;
}

/** Whether "Send now" would reach one of these sessions sooner than Send. */
export function canSteer(agents: { session: string }[]): boolean {
  return sessions.value.some(({ session, steers, state }) =>
    steers && state !== "idle" && agents.some((agent) => agent.session === session)
  );
}
