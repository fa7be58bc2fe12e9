import { invalid, messageOf } from "../../core/errors.ts";
import { checkAttachmentSize } from "../../core/limits.ts";
import { oneLine } from "../../core/text.ts";
import { NO_PROGRAMS } from "../../system/git.ts";

export interface GitOptions {
  cwd: string;
  signal: AbortSignal;
  env?: Record<string, string>;
  input?: Uint8Array;
  /** Exit code 1 then means that there is nothing to print, and is no failure. */
  mayFindNothing?: boolean;
}

export function refuse(why: string): never {
  throw invalid("diff", `${why} Nothing was sent.`);
}

function spawn(args: string[], { cwd, signal, env }: GitOptions): Deno.ChildProcess {
  try {
    return new Deno.Command("git", {
      args: [...NO_PROGRAMS.args, ...args],
      env: { ...NO_PROGRAMS.env, ...env },
      cwd,
      signal,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    return refuse(`A diff needs git, which could not be run: ${messageOf(error)}.`);
  }
}

/** Leaving the loop closes the pipe, which ends git. */
async function readLimited(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkAttachmentSize(
      "The diff",
      size += chunk.length,
      "Ignore generated files, or name a nearer revision.",
    );
    chunks.push(chunk);
  }
  return new Blob(chunks).bytes();
}

/** What git prints. */
export async function git(args: string[], options: GitOptions): Promise<Uint8Array> {
  const child = spawn(args, options);
  const [output, errors, { code }] = await Promise.all([
    readLimited(child.stdout),
    child.stderr.text(),
    child.status,
    // A git that stops reading says why on stderr.
    Promise.allSettled([ReadableStream.from(options.input ? [options.input] : []).pipeTo(child.stdin)]),
  ]);
  if (options.signal.aborted) refuse("git took too long. Name a nearer revision, or attach a patch.");
  if (code === 0 || (code === 1 && options.mayFindNothing)) return output;
  return refuse(`git says: ${oneLine(errors.replace(/^(?:fatal|error): /, ""), 300)}.`);
}

export async function gitText(args: string[], options: GitOptions): Promise<string> {
  return new TextDecoder().decode(await git(args, options)).replace(/\n$/, "");
}
