/** The supervisor's running of the person's commands. The Worker can ask for one by its name, and never sees it. */
import { messageOf } from "../core/errors.ts";
import type { Pipe } from "../core/machines/near_end.ts";
import { type Commands, commandsPath, readCommands } from "../store/commands.ts";
import { lightHash } from "../store/light_hash.ts";
import { stampOf } from "../system/files.ts";
import { openPipe, runWithText } from "../system/persons_command.ts";
import { writeLog } from "./log_file.ts";
import type { CommandFacts, ToWorker } from "./protocol.ts";

/** In milliseconds. */
const LOOK_EVERY = 500;

export class CommandRunner {
  #commands: Commands = { machines: [] };
  #problem: string | null = null;
  /** The stamp of the file at the last look. */
  #known?: string;
  readonly #pipes = new Map<number, Pipe>();

  constructor(readonly dir: string, readonly send: (message: ToWorker, transfer?: Transferable[]) => void) {
    this.#read();
  }

  get facts(): CommandFacts {
    const { machines, notify } = this.#commands;
    return {
      machines: machines.map((each) => ({ name: each.name, stamp: lightHash(JSON.stringify(each)) })),
      notifyAfter: notify?.after ?? null,
      problem: this.#problem,
    };
  }

  followChanges(): void {
    setInterval(() => this.#look(), LOOK_EVERY);
  }

  async openPipe(id: number, name: string): Promise<void> {
    let reason = "It has been removed.";
    try {
      const machine = this.#commands.machines.find((each) => each.name === name);
      if (!machine) return;
      const { readable, writable, ended } = this.#pipes.getOrInsert(id, openPipe(machine.command));
      this.send({ type: "pipe", id, readable, writable }, [readable, writable]);
      reason = await ended;
    } catch (error) {
      reason = messageOf(error);
    } finally {
      this.#pipes.delete(id);
      this.send({ type: "pipe_ended", id, reason });
    }
  }

  closePipe(id: number): void {
    this.#pipes.get(id)?.close();
  }

  /** Resolves with why the command failed, or with null. */
  async notify(text: string): Promise<string | null> {
    // The person may have changed the command since the last look, and the old one must not get the text.
    this.#look();
    const { notify } = this.#commands;
    if (!notify) return "No notify command is set.";
    const failure = await runWithText(notify.command, text);
    // Its words may repeat the text or hold a secret, so they stay out of the log.
    if (failure) writeLog(this.dir, 'the notify command failed; "inbox status" says why');
    return failure;
  }

  #look(): void {
    const stamp = this.#stamp();
    if (stamp === this.#known) return;
    this.#known = stamp;
    this.#read();
    this.send({ type: "commands", facts: this.facts });
  }

  /** A file that cannot be read leaves the commands as they were. */
  #read(): void {
    try {
      [this.#commands, this.#problem] = [readCommands(this.dir), null];
    } catch (error) {
      this.#problem = messageOf(error);
    }
  }

  #stamp(): string | undefined {
    try {
      const path = commandsPath(this.dir);
      return path && stampOf(path);
    } catch (error) {
      return messageOf(error);
    }
  }
}
