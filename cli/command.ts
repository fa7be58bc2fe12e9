/** What every command gets, and how it speaks. */
import { printable } from "../core/text.ts";

export const EXIT = { ok: 0, failure: 1, usage: 2, declined: 3, timeout: 124, interrupted: 130 } as const;

export class UsageError extends Error {}

export class Args {
  constructor(readonly values: Record<string, unknown>, readonly positionals: string[]) {}

  flag(name: string): boolean {
    return this.values[name] === true;
  }

  /** Every value that an option was given. */
  all(name: string): string[] {
    return [this.values[name]].flat().filter((value) => typeof value === "string");
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }
}

/** A command's exit code, or "stay" when it has started a server that keeps the process. */
export type Ending = number | "stay";

export interface CommandSpec {
  /** Left out for a command that only Inbox itself runs. */
  summary?: string;
  /** The positional arguments as help shows them, and how many there may be. */
  positionals?: [shown: string, least: number, most: number];
  /** What a shell offers for those. */
  words?: string[];
  /** Each option as `--name` or `--name VALUE`, with its help. */
  options?: Record<string, string>;
  /** It may have to wait for the Inbox to start, and a person is watching. */
  startsInbox?: true;
  /** A command that returns nothing has succeeded. */
  load(): Promise<{ run(args: Args, table: Record<string, CommandSpec>): Promise<Ending | void> | void }>;
}

/** A result, on stdout. Control characters in anybody's text are replaced. */
export function print(text: string): void {
  console.log(printable(text));
}

/** Anything that is not a result, on stderr. */
export function say(text: string): void {
  console.error(printable(text));
}

/** JSON leaves some control characters as they are, so they are escaped here. */
export function jsonText(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape);
}

export function printJson(value: unknown): void {
  console.log(jsonText(value));
}
