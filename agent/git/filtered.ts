/**
 * Finds the files behind a git filter. No filter is run, so such a file would be read as it lies on disk, which is plain
 * text even where the repository holds it encrypted.
 */
import type { Change } from "./entries.ts";
import { gitLines, type GitOptions, together } from "./run.ts";

async function pathsWithFilter(paths: string[], flags: string[], options: GitOptions): Promise<string[]> {
  const answers = await gitLines(["check-attr", ...flags, "--stdin", "filter"], { ...options, input: paths });
  return paths.filter((_, i) => !/: filter: (unspecified|unset|set|)$/.test(answers[i] ?? ""));
}

/**
 * The paths of these changes that have a filter in the real repository, or by the attributes in one of the indexes:
 * the change itself may add or remove the attribute.
 */
export async function filteredPaths(
  changes: Change[],
  real: GitOptions,
  indexes: GitOptions[],
): Promise<Set<string>> {
  const all = changes.flatMap(({ paths }) => paths);
  const found = await together([
    pathsWithFilter(all, [], real),
    ...indexes.map((index) => pathsWithFilter(all, ["--cached"], index)),
  ]);
  return new Set(found.flat());
}

/** A file that is renamed has the same content under both names. */
export function addRenamed(filtered: Set<string>, changes: Change[]): void {
  for (const { paths } of changes) {
    if (paths.some((path) => filtered.has(path))) paths.forEach((path) => filtered.add(path));
  }
}
