/** What an index holds and how it differs, without any content. Paths stay as git quotes them, which keeps any name on one line and in ASCII. */
import { Buffer } from "node:buffer";
import { git, gitLines, type GitOptions, gitText } from "./run.ts";
import { scratchPath } from "./scratch.ts";

export const NO_MODE = "000000";
export const SUBMODULE_MODE = "160000";
/** Without the second flag, git would run itself in each submodule, with that one's config. */
export const COMPARISON = ["--find-renames", "--ignore-submodules=dirty"];
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

export interface Entry {
  mode: string;
  id: string;
  path: string;
}

export interface Change {
  /** git's letter, such as A for added. */
  status: string;
  oldMode: string;
  newMode: string;
  oldId: string;
  /** It is all zeros if the content is only on disk. */
  newId: string;
  /** One path, or the old and the new one of a rename. */
  paths: string[];
}

export function isKnown(id: string): boolean {
  return /[^0]/.test(id);
}

export function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const bytes = path.slice(1, -1).replace(
    /\\(\d{3}|.)/g,
    (_, code: string) => code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
  return Buffer.from(bytes, "latin1").toString();
}

/** Reads a line of git's raw format. */
export function changeIn(line: string): Change {
  const [facts = "", ...paths] = line.split("\t");
  const [oldMode = "", newMode = "", oldId = "", newId = "", status = ""] = facts.slice(1).split(" ");
  return { status: status.charAt(0), oldMode, newMode, oldId, newId, paths };
}

/** What `git diff-index` finds with these arguments. */
export async function changesOf(args: string[], scratch: GitOptions): Promise<Change[]> {
  return (await gitLines(["diff-index", "--raw", ...COMPARISON, ...args, "--"], scratch)).map(changeIn);
}

/** The entries of an index that bear on other paths than their own. */
export async function specialEntries(
  index: GitOptions,
): Promise<{ attributes: Entry[]; submodules: Entry[] }> {
  const all = `\n${await gitText(["ls-files", "--stage"], index)}\n`;
  // Searching the whole text is many times faster than splitting it into lines.
  const matching = (pattern: RegExp): Entry[] =>
    [...all.matchAll(pattern)].flatMap(({ index }) => {
      const line = all.slice(all.lastIndexOf("\n", index) + 1, all.indexOf("\n", index + 1));
      const [, mode = "", id = "", path] = /^(\d+) (\w+) [02]\t(.*)/.exec(line) ?? [];
      return path ? [{ mode, id, path }] : [];
    });
  return {
    attributes: matching(/\.gitattributes"?\n/g),
    submodules: matching(/\n160000 /g),
  };
}

/** Writes another index in the scratch repository, and returns the options that run git on it. */
export async function indexOf(name: string, entries: Entry[], scratch: GitOptions): Promise<GitOptions> {
  const index = { ...scratch, env: { ...scratch.env, GIT_INDEX_FILE: scratchPath(scratch, name) } };
  await git(["update-index", "--index-info"], {
    ...index,
    input: entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
  });
  return index;
}

export async function updateIndex(flags: string[], paths: string[], index: GitOptions): Promise<void> {
  if (paths.length) await git(["update-index", ...flags, "--stdin"], { ...index, input: paths });
}
