/** Everything that differs between a run from source, the bundle in dist/ and the compiled binary. */
import { basename, join, parse } from "node:path";
import { powerShell } from "./powershell.ts";

const FROM_SOURCE = import.meta.url.endsWith(".ts");
/** The folder that holds deno.json: the top of the source, or the bundle's own. */
const TOP = join(import.meta.dirname ?? ".", FROM_SOURCE ? ".." : ".");
/** Read once: after a new file is renamed over the program, this path ends in " (deleted)". */
const EXECUTABLE = Deno.execPath();
/** V8 would otherwise keep 64 MiB for young objects, once it has read a long history or searched one. */
export const V8_FLAGS = "--v8-flags=--max-semi-space-size=8";
const RUN = ["run", "-q", "--no-prompt", V8_FLAGS, "--config", join(TOP, "deno.json")];

/** Deno honours a `--require` there, and dies on one that is meant for the person's own project. */
export const OWN_ENVIRONMENT = { NODE_OPTIONS: "" } as const;

export const FORM: string = Deno.build.standalone ? "a binary" : FROM_SOURCE ? "source" : "the bundle";

export type Command = [executable: string, ...args: string[]];

/** The command that runs this program. */
export const SELF: Command = Deno.build.standalone
  ? [EXECUTABLE]
  : [EXECUTABLE, ...RUN, "-P", join(TOP, FROM_SOURCE ? "main.ts" : "main.js")];

/** The file that changes when another version is installed. */
export const VERSION_FILE: string = Deno.build.standalone
  ? EXECUTABLE
  : join(TOP, FROM_SOURCE ? "package.json" : "main.js");

/** The modules that are bundled apart from main.js, since their libraries would cost every shim 5 MiB or more. */
export const SEPARATE_MODULES = [
  "server/worker.ts",
  "hosts/codex/socket.ts",
  "system/session_bus.ts",
] as const;
type SeparateModule = (typeof SEPARATE_MODULES)[number];

export function bundledName(module: SeparateModule): string {
  return `${basename(module, ".ts")}.js`;
}

export function moduleUrl(module: SeparateModule): string {
  return new URL(FROM_SOURCE ? `../${module}` : bundledName(module), import.meta.url).href;
}

export type AssetGroup = "window" | "diagrams" | "adapters";

/** Built files by name. A run from source builds them when asked, so that none is committed. */
export async function loadAssets(group: AssetGroup): Promise<Record<string, string>> {
  if (!FROM_SOURCE) return JSON.parse(await Deno.readTextFile(join(TOP, `${group}.json`)));
  const { success, stdout, stderr } = await new Deno.Command(EXECUTABLE, {
    args: [...RUN, "-P", "--unstable-bundle", join(TOP, "scripts", "assets.ts"), group],
    // The bundler writes paths from its working folder into an adapter, which would then differ from folder to folder.
    cwd: TOP,
    env: OWN_ENVIRONMENT,
    stdin: "null",
  }).output();
  if (!success) throw new Error(`Could not build the ${group}: ${new TextDecoder().decode(stderr)}`);
  return new Response(stdout).json();
}

/** From source, downloads what a first start would: that takes longer than some hosts wait for a server. */
export async function warmUp(): Promise<void> {
  if (!FROM_SOURCE) return;
  const args = ["cache", "-q", "--config", join(TOP, "deno.json"), ...SEPARATE_MODULES.map(moduleUrl)];
  await Promise.all([
    new Deno.Command(EXECUTABLE, { args, env: OWN_ENVIRONMENT }).output(),
    loadAssets("window"),
  ]);
}

/**
 * A run of this program on a data folder that outlives its starter. Claude Code ends every descendant
 * of a child, detached or not, so a shell starts it and leaves.
 */
export function orphanCommand(args: string[], dir: string, stdout: "piped" | "null" = "null"): Deno.Command {
  const detached: Deno.CommandOptions = {
    // It runs in the root folder, so that it keeps no project folder in use.
    cwd: parse(dir).root,
    env: { INBOX_DATA_DIR: dir, DENO_NO_UPDATE_CHECK: "1", ...OWN_ENVIRONMENT },
    stdin: "null",
    stdout,
    stderr: "null",
    detached: true,
  };
  if (Deno.build.os === "windows") {
    return Deno.build.standalone ? hiddenCommand(args, detached) : selfCommand(args, detached);
  }
  return new Deno.Command("/bin/sh", { ...detached, args: ["-c", '"$@" &', "sh", ...SELF, ...args] });
}

/**
 * On Windows, a compiled program's child inherits the pipes of whoever captures its output, and keeps them open for good.
 * One that PowerShell starts inherits none, and has a hidden console in which its own children show no window. It cannot
 * say how its start went, so its starter has to look.
 */
function hiddenCommand(args: string[], options: Deno.CommandOptions): Deno.Command {
  const script =
    "Start-Process -WindowStyle Hidden -FilePath $env:INBOX_PROGRAM -ArgumentList $env:INBOX_ARGUMENTS";
  return powerShell(script, { INBOX_PROGRAM: EXECUTABLE, INBOX_ARGUMENTS: args.join(" ") }, {
    ...options,
    detached: false,
  });
}

/** Whether the server's stdout reaches its starter. */
export const SERVER_REPORTS: boolean = !(Deno.build.standalone && Deno.build.os === "windows");

/** Whether an orphan inherits its starter's open connections, and keeps them open after the starter has gone. */
export const ORPHANS_INHERIT_CONNECTIONS: boolean = !Deno.build.standalone && Deno.build.os === "windows";

/** A run of this program with these arguments. */
function selfCommand(args: string[], options: Deno.CommandOptions = {}): Deno.Command {
  const [executable, ...before] = SELF;
  return new Deno.Command(executable, { ...options, args: [...before, ...args] });
}

/** The version that is on disk, which this process may predate. Undefined for a program that is half written or broken. */
export async function installedVersion(): Promise<string | undefined> {
  try {
    // A run from source may have to download before it can say its version.
    const signal = AbortSignal.timeout(30_000);
    const { success, stdout } = await selfCommand(["--version"], { stdin: "null", signal }).output();
    return success ? /^inbox (\d[\w.+-]{0,40})\s*$/.exec(new TextDecoder().decode(stdout))?.[1] : undefined;
  } catch {
    return undefined;
  }
}
