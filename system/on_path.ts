/** Finds programs on the PATH. */
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { readText } from "./files.ts";
import type { Command } from "./program.ts";

/** Undefined if it is not there, is no file, or lies in a folder that this user may not enter. */
function realFile(path: string): string | undefined {
  try {
    return Deno.statSync(path).isFile ? Deno.realPathSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function filesNamed(file: string): string[] {
  return (Deno.env.get("PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file)).filter(realFile);
}

/** Where a program is on the PATH. */
export function onPath(name: string): string | undefined {
  return filesNamed(Deno.build.os === "windows" ? `${name}.exe` : name)[0];
}

/** On Windows, npm installs a batch file. cmd.exe would read the arguments of that, so what it starts is run instead. */
export function commandOnPath(name: string): Command | undefined {
  const program = onPath(name);
  if (program) return [program];
  const [batch] = Deno.build.os === "windows" ? filesNamed(`${name}.cmd`) : [];
  const [, target] = batch && /"%dp0%\\([^"]+)"\s+%\*/.exec(readText(batch) ?? "") || [];
  if (!batch || !target) return undefined;
  const [started, node] = [
    join(dirname(batch), target),
    realFile(join(dirname(batch), "node.exe")) ?? onPath("node"),
  ];
  if (/\.exe$/i.test(started)) return [started];
  return node ? [node, started] : undefined;
}

/**
 * A path to the program that survives an upgrade. A package manager removes each version's folder but keeps its link,
 * so the link is preferred. `known` is a link that was found earlier.
 */
export function lastingPath(program: string, known = ""): string {
  const links = [known, ...filesNamed(basename(program)), ...filesNamed("inbox")];
  return links.find((path) => path !== program && isAbsolute(path) && realFile(path) === program) ?? program;
}
