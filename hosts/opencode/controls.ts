/** What the person does to a session from Inbox, as far as both OpenCodes are alike in it. */
import type { HostCommand, HostControls } from "../../agent/delivery/protocol.ts";
import { commandLine, refuseArguments } from "../command_line.ts";
import type { Dialogs } from "./dialogs.ts";

/** The calls of one version of OpenCode. Those that start work resolve once it has begun. */
export interface ControlCalls {
  abort(session: string): Promise<unknown>;
  /** The commands that are prompts: OpenCode's own, the person's, and those of MCP servers. */
  list(): Promise<HostCommand[]>;
  run(session: string, name: string, args: string): Promise<unknown>;
  compact(session: string): Promise<unknown>;
}

/** OpenCode does not list the commands of its terminal, and only this one of them works without it. */
const COMPACT = { name: "compact", description: "Summarize the session, to free its context" };

export class Controls implements HostControls {
  /** The command that Inbox is starting in each session, as the person typed it. */
  readonly #starting = new Map<string, string>();

  constructor(readonly calls: ControlCalls, readonly dialogs: Dialogs) {}

  async interrupt(session: string): Promise<boolean> {
    const { turns } = this.dialogs.sessions;
    const turn = turns.current(session);
    // An interruption alone would leave the turn's dialogs on the terminal's screen, in the way of its prompt.
    await this.dialogs.dismissAllUnder(session);
    // Dismissing may have ended the turn, and another may have begun.
    if (turns.current(session) === turn) await this.calls.abort(session);
    return true;
  }

  async commands(): Promise<HostCommand[]> {
    const listed = (await this.calls.list()).filter(({ name }) => name !== COMPACT.name);
    return [COMPACT, ...listed.map(({ name, description }) => ({ name, description }))];
  }

  async runCommand(session: string, name: string, args: string): Promise<void> {
    // Inbox sees no turn in a compaction, and OpenCode would keep the command until that has ended.
    if (this.dialogs.sessions.turns.isBusy(session)) throw new Error("A command runs only between turns.");
    if (name === COMPACT.name) {
      refuseArguments(name, args);
      return void await this.calls.compact(session);
    }
    this.#starting.set(session, commandLine(name, args));
    try {
      await this.calls.run(session, name, args);
    } finally {
      this.#starting.delete(session);
    }
  }

  /** The command behind a prompt that is going into the session, if the person ran it from Inbox. */
  starting(session: string): string | undefined {
    return this.#starting.get(session);
  }
}

/** The controls need the shim, which in turn has to be given them when it is made. */
export function forwardTo(controls: () => Controls): HostControls {
  return {
    interrupt: (session) => controls().interrupt(session),
    commands: () => controls().commands(),
    runCommand: (session, name, args) => controls().runCommand(session, name, args),
  };
}
