/** The tool calls that are running. A permission names its call, and tells only part of what that does. */

export type ToolInput = Record<string, unknown>;

export interface ToolCall {
  tool: string;
  /** Only the arguments that OpenCode passes to the tool. */
  input: ToolInput;
}

/** The tool that runs a script. The calls that the script makes share its id. */
const SCRIPT = "execute";

export class ToolCalls {
  /** By session, then by id. A call is read late, since another plugin may still change it. */
  readonly #calls = new Map<string, Map<string, (() => ToolCall)[]>>();

  began(session: string, id: string, read: () => ToolCall): void {
    const calls = this.#calls.get(session) ?? new Map();
    this.#calls.set(session, calls.set(id, [...calls.get(id) ?? [], read]));
  }

  /** The call under that id which asks for `action`, unless there is no telling which one it is. */
  asking(session: string, id: string | undefined, action: string): ToolCall | undefined {
    const running = this.#calls.get(session)?.get(id ?? "")?.map((read) => read()) ?? [];
    const scripts = running.filter(({ tool }) => tool === SCRIPT);
    // A script asks only for its own fetches. All else is asked by a tool that it called.
    const candidates = action === "webfetch" && scripts.length
      ? scripts
      : running.filter(({ tool }) => tool !== SCRIPT);
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  /** A session that is running a tool whose name starts with `prefix`. */
  sessionRunning(prefix: string): string | undefined {
    return [...this.#calls].find(([, calls]) =>
      [...calls.values()].flat().some((read) => read().tool.startsWith(prefix))
    )?.[0];
  }

  /** With `input`, only the call that was given that very object has ended. */
  ended(session: string, id = "", input?: ToolInput): void {
    const calls = this.#calls.get(session);
    calls?.set(id, input ? calls.get(id)?.filter((read) => read().input !== input) ?? [] : []);
  }

  turnEnded(session: string): void {
    this.#calls.delete(session);
  }
}
