import { Buffer } from "node:buffer";
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { oneLine } from "../../core/text.ts";
import { NO_PROGRAMS } from "../../system/git.ts";

/** In bytes. It only bounds memory: a patch is cut to its own, lower limit afterwards. */
const MOST_OUTPUT = 10 * LIMITS.attachmentBytes;

export interface GitOptions {
  cwd: string;
  signal: AbortSignal;
  env?: Record<string, string>;
  /** Each is written as a line. */
  input?: string[];
  /** Exit code 1 then means that there is nothing to print, and is no failure. */
  mayFindNothing?: boolean;
}

/** Why there is no diff. The person may read the message. The advice is for an agent, which chose the revision. */
export class NoDiff extends Error {
  constructor(message: string, readonly advice = "") {
    super(message);
  }
}

function spawn(args: string[], { cwd, signal, env, input }: GitOptions): Deno.ChildProcess {
  try {
    return new Deno.Command("git", {
      args: [...NO_PROGRAMS.args, "-c", "core.quotePath=true", ...args],
      env: { ...NO_PROGRAMS.env, LC_ALL: "C", ...env },
      cwd,
      signal,
      stdin: input ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw new NoDiff(`A diff needs git, which could not be run: ${messageOf(error)}.`);
  }
}

/** Leaving the loop closes the pipe, which ends git. */
async function readLimited(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<Buffer> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > MOST_OUTPUT) {
      throw new NoDiff("Too much has changed.", "Name a nearer revision.");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Like `Promise.all`, but a failure waits for the rest, so that no git is still writing when its folder is removed. */
export async function together<const Work extends readonly unknown[]>(
  work: Work,
): Promise<{ -readonly [I in keyof Work]: Awaited<Work[I]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** What git prints. */
export async function git(args: string[], options: GitOptions): Promise<Buffer> {
  const child = spawn(args, options);
  const input = options.input && new TextEncoder().encode(options.input.map((line) => `${line}\n`).join(""));
  const [output, errors, { code }] = await together([
    readLimited(child.stdout),
    child.stderr.text(),
    child.status,
    // A git that stops reading says why on stderr.
    input && Promise.allSettled([ReadableStream.from([input]).pipeTo(child.stdin)]),
  ]);
  if (options.signal.aborted) {
    throw new NoDiff("git took too long.", "Name a nearer revision, or attach a patch.");
  }
  if (code === 0 || (code === 1 && options.mayFindNothing)) return output;
  if (errors.startsWith("fatal: not a git repository (")) {
    throw new NoDiff(`${oneLine(options.cwd, 300)} is not a git repository.`);
  }
  throw new NoDiff(`git says: ${oneLine(errors.replace(/^(?:fatal|error): /, ""), 300)}.`);
}

export async function gitText(args: string[], options: GitOptions): Promise<string> {
  return new TextDecoder().decode(await git(args, options)).replace(/\n$/, "");
}

export async function gitLines(args: string[], options: GitOptions): Promise<string[]> {
  return (await gitText(args, options)).split("\n").filter(Boolean);
}
