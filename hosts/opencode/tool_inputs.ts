/** The inputs of the tool calls that are running. A permission names its call, and tells only part of what that does. */

export type ToolInput = Record<string, unknown>;

export class ToolInputs {
  /** By session, then by call. An input is read late, since another plugin may still change it. */
  readonly #calls = new Map<string, Map<string, () => ToolInput | undefined>>();

  began(session: string, call: string, read: () => ToolInput | undefined): void {
    const calls = this.#calls.get(session) ?? new Map();
    // Of two calls under one id, there is no telling which one asks.
    this.#calls.set(session, calls.set(call, calls.has(call) ? () => undefined : read));
  }

  of(session: string, call = ""): ToolInput | undefined {
    return this.#calls.get(session)?.get(call)?.();
  }

  ended(session: string, call = ""): void {
    this.#calls.get(session)?.delete(call);
  }

  turnEnded(session: string): void {
    this.#calls.delete(session);
  }
}
