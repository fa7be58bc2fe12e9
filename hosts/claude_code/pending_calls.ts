/** The tool calls that have neither started to run nor been refused. A dialog stays open as long as its call is pending. */
import type { Event, Verdict } from "./engine.ts";

export interface PendingCall {
  event: Event;
  /** Why Claude Code asks about it. */
  verdict?: Verdict;
  /** Resolves with the call as it was allowed, or with nothing when it was refused. */
  decided: Promise<Event | undefined>;
}

interface Entry extends PendingCall {
  decide(allowed?: Event): void;
  hasDialog: boolean;
}

export class PendingCalls {
  readonly #calls = new Map<unknown, Entry>();

  get hasDialog(): boolean {
    return [...this.#calls.values()].some(({ hasDialog }) => hasDialog);
  }

  add(event: Event): void {
    const { promise, resolve } = Promise.withResolvers<Event | undefined>();
    this.#calls.set(event.tool_use_id, { event, decided: promise, decide: resolve, hasDialog: false });
  }

  noteVerdict(id: unknown, verdict: Verdict): void {
    const call = this.#calls.get(id);
    if (call) call.verdict = verdict;
  }

  decide(id: unknown, allowed?: Event): void {
    this.#calls.get(id)?.decide(allowed);
    this.#calls.delete(id);
  }

  /** The call behind a permission request, which does not carry its id. */
  claim({ tool_name, tool_input = {}, agent_id }: Event): PendingCall | undefined {
    const candidates = [...this.#calls.values()].filter(({ event, hasDialog }) =>
      !hasDialog && event.tool === tool_name && event.agentId === agent_id
    );
    // Claude Code fills in and rewrites an input on its way, so inputs are compared only to tell calls apart.
    const call = candidates.length === 1
      ? candidates[0]
      : candidates.find(({ event }) =>
        Object.entries(tool_input).every(([name, value]) =>
          JSON.stringify(event[name]) === JSON.stringify(value)
        )
      );
    if (call) call.hasDialog = true;
    return call;
  }
}
