/** Asks an installed host for its version, since an old one fails in ways that name no cause. */
import { messageOf } from "../core/errors.ts";
import { isBefore } from "../core/version.ts";
import { commandOnPath } from "../system/on_path.ts";
import type { Command } from "../system/program.ts";
import type { Host } from "./host.ts";

const TIMEOUT = 10_000;

export interface VersionCheck {
  version?: string;
  /** Undefined when the version will do, or the host is not on the PATH. */
  problem?: string;
  /** Inbox is known not to work with it. */
  isFatal?: boolean;
}

async function versionOf([program, ...args]: Command): Promise<string> {
  const signal = AbortSignal.timeout(TIMEOUT);
  const { stdout } = new Deno.Command(program, {
    args: [...args, "--version"],
    stdin: "null",
    stdout: "piped",
    stderr: "null",
    signal,
  }).spawn();
  // The signal also ends the read, since a process that the host has left behind may keep the pipe open.
  const printed = await new Response(stdout.pipeThrough(new TransformStream(), { signal })).text();
  const [version] = /\d+\.\d+\.\d+/.exec(printed) ?? [];
  if (version) return version;
  throw new Error("it printed none");
}

export async function checkVersion({ title, program, version: known }: Host): Promise<VersionCheck> {
  const command = commandOnPath(program);
  if (!command || !known) return {};
  try {
    const [version, { tested, least }] = [await versionOf(command), known];
    if (least && isBefore(version, least)) {
      return {
        version,
        problem: `${title} ${version} is too old: Inbox needs ${least} or later. Update it.`,
        isFatal: true,
      };
    }
    if (!isBefore(version, tested)) return { version };
    return {
      version,
      problem:
        `${title} ${version} is older than the ${tested} that Inbox was tested with. Update it if anything fails.`,
    };
  } catch (error) {
    return { problem: `"${program} --version" gave no version: ${messageOf(error)}.` };
  }
}
