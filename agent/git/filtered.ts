/**
 * Keeps the files behind a git filter out of a diff. No filter is run, so such a file would be read as it lies on disk,
 * which is plain text even where the repository holds it encrypted. Paths stay as git quotes them, which keeps any
 * name on one line and in ASCII.
 */
import { leftOutNotice } from "../../core/review/left_out.ts";
import { git, type GitOptions, gitText } from "./run.ts";

export interface Change {
  /** git's letter, such as A for added. */
  status: string;
  oldMode: string;
  newMode: string;
  oldId: string;
  /** One path, or the old and the new one of a rename. */
  paths: string[];
}

function linesIn(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

export function withInput(options: GitOptions, paths: string[]): GitOptions {
  return { ...options, input: new TextEncoder().encode(paths.map((path) => `${path}\n`).join("")) };
}

/** What `git diff-index` finds with these arguments, without any content. */
export async function changesOf(args: string[], scratch: GitOptions): Promise<Change[]> {
  return linesIn(await gitText(["diff-index", "--raw", ...args], scratch)).map((line) => {
    const [facts = "", ...paths] = line.split("\t");
    const [oldMode = "", newMode = "", oldId = "", , status = ""] = facts.slice(1).split(" ");
    return { status: status.charAt(0), oldMode, newMode, oldId, paths };
  });
}

async function pathsWithFilter(paths: string[], flags: string[], options: GitOptions): Promise<string[]> {
  const answers = linesIn(
    await gitText(["check-attr", ...flags, "--stdin", "filter"], withInput(options, paths)),
  );
  return paths.filter((_, i) => !/: filter: (unspecified|unset|set|)$/.test(answers[i] ?? ""));
}

/**
 * The paths of these changes that have a filter in the real repository, or by the attributes in one of the indexes:
 * the change itself may add or remove the attribute. A file that is renamed has the same content under both names.
 */
export async function filteredPaths(
  changes: Change[],
  real: GitOptions,
  indexes: GitOptions[],
): Promise<Set<string>> {
  const all = changes.flatMap(({ paths }) => paths);
  const filtered = new Set(await pathsWithFilter(all, [], real));
  for (const index of indexes) {
    for (const path of await pathsWithFilter(all, ["--cached"], index)) filtered.add(path);
  }
  for (const { paths } of changes) {
    if (paths.some((path) => filtered.has(path))) paths.forEach((path) => filtered.add(path));
  }
  return filtered;
}

export async function removeFromIndex(paths: Set<string>, index: GitOptions): Promise<void> {
  await git(["update-index", "--force-remove", "--stdin"], withInput(index, [...paths]));
}

/** A name with a space is quoted too, since no later line of its header would say where it ends. */
function prefixed(prefix: string, path: string): string {
  if (path.startsWith('"')) return `"${prefix}${path.slice(1)}`;
  return path.includes(" ") ? `"${prefix}${path}"` : prefix + path;
}

/** The part of a diff that names a file and what happened to it, and has nothing of its content. */
export function headerOf({ status, oldMode, newMode, paths: [from = "", to = from] }: Change): string {
  const facts = status === "A"
    ? [`new file mode ${newMode}`]
    : status === "D"
    ? [`deleted file mode ${oldMode}`]
    : [
      ...oldMode === newMode ? [] : [`old mode ${oldMode}`, `new mode ${newMode}`],
      ...from === to ? [] : [`rename from ${from}`, `rename to ${to}`],
    ];
  return [
    `diff --git ${prefixed("a/", from)} ${prefixed("b/", to)}`,
    ...facts,
    leftOutNotice("behind a git filter"),
    "",
  ].join(
    "\n",
  );
}
