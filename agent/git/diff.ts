/**
 * Asks git for a diff. Hosts run this without asking and outside their sandbox, and an agent can write a repository's
 * config. So the comparison runs in a scratch repository, which borrows the real one's objects and has none of its
 * config: no filter, diff driver or hook can run there, and no display setting applies.
 */
import { Buffer } from "node:buffer";
import { join, resolve } from "node:path";
import { checkLineCount } from "../../core/review/lines.ts";
import { oneLine } from "../../core/text.ts";
import { listDir, readText } from "../../system/files.ts";
import { homeDir } from "../../system/folders.ts";
import { earlierContents } from "./earlier.ts";
import { changesOf, filteredPaths, headerOf, removeFromIndex } from "./filtered.ts";
import { git, type GitOptions, gitText, refuse } from "./run.ts";

/** In milliseconds. Some hosts give a whole call a minute. */
const TIMEOUT = 25_000;
/** The settings that say what a file's content is. Without them, every file could look changed. */
const CONTENT_SETTINGS =
  "^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|sparsecheckout)$";
const COMPARISON = ["--find-renames", "--ignore-submodules=dirty"];

async function objectNamed(name: string, real: GitOptions): Promise<string> {
  const verify = (what: string): Promise<string> =>
    gitText(["rev-parse", "--verify", "--quiet", what], { ...real, mayFindNothing: true });
  if (name.startsWith("-")) {
    refuse(`"${oneLine(name, 100)}" looks like an option. diff takes a revision, such as HEAD.`);
  }
  const id = await verify(name);
  if (/^\w+$/.test(id) && await verify(`${id}^{tree}`)) return id;
  // Before the first commit, everything is new.
  if (name === "HEAD") return gitText(["hash-object", "-t", "tree", "--stdin"], real);
  return refuse(
    `git knows no revision "${
      oneLine(name, 100)
    }" in ${real.cwd}. Name one, such as HEAD, or a range, such as main...HEAD.`,
  );
}

/** The ids of the two sides of the diff. With only one id, the other side is the working tree. */
async function endsOf(revision: string, real: GitOptions): Promise<[string, string?]> {
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/s.exec(revision) ?? [];
  if (!dots) return [await objectNamed(revision, real)];
  const [from, to] = [await objectNamed(left || "HEAD", real), await objectNamed(right || "HEAD", real)];
  if (dots === "..") return [from, to];
  const base = await gitText(["merge-base", from, to], { ...real, mayFindNothing: true });
  return base ? [base, to] : refuse(`The two ends of ${oneLine(revision, 100)} have no commit in common.`);
}

async function gitPath(name: string, real: GitOptions): Promise<string> {
  return resolve(real.cwd, await gitText(["rev-parse", "--git-path", name], real));
}

/** Makes the scratch repository, and returns the options that run git in it. */
async function makeScratch(folder: string, real: GitOptions): Promise<GitOptions> {
  const env = {
    GIT_DIR: folder,
    GIT_COMMON_DIR: folder,
    GIT_WORK_TREE: real.cwd,
    GIT_INDEX_FILE: join(folder, "index"),
    // git looks for the person's own config in these.
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    GIT_CONFIG_GLOBAL: join(folder, "none"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_CONFIG_PARAMETERS: "",
    GIT_DIFF_OPTS: "",
  };
  const scratch = { ...real, env };
  const format = await gitText(["rev-parse", "--show-object-format"], real);
  await git(["init", "--quiet", "--template=", `--object-format=${format}`], scratch);
  Deno.writeTextFileSync(join(folder, "objects", "info", "alternates"), await gitPath("objects", real));
  const settings = await gitText(["config", "-z", "--get-regexp", CONTENT_SETTINGS], {
    ...real,
    mayFindNothing: true,
  });
  for (const setting of settings.split("\0").filter(Boolean)) {
    const [name = "", value = "true"] = setting.split("\n");
    await git(["config", "--", name, value], scratch);
  }
  // Attributes say how lines end. A filter that they name is defined nowhere here.
  const ownAttributes =
    await gitText(["config", "--path", "core.attributesFile"], { ...real, mayFindNothing: true }) ||
    join(Deno.env.get("XDG_CONFIG_HOME") || join(homeDir(), ".config"), "git", "attributes");
  await git(["config", "--", "core.attributesFile", ownAttributes], scratch);
  Deno.mkdirSync(join(folder, "info"));
  Deno.writeTextFileSync(
    join(folder, "info", "attributes"),
    readText(await gitPath("info/attributes", real)) ?? "",
  );
  return scratch;
}

/** Gives the scratch repository a copy of the index. */
async function copyIndex(folder: string, real: GitOptions): Promise<void> {
  const gitDir = await gitText(["rev-parse", "--absolute-git-dir"], real);
  for (const { name } of listDir(gitDir).filter(({ name }) => /^(index|sharedindex\.\w+)$/.test(name))) {
    // git reads a file again if it was changed in the same moment as the index, so the copy keeps that time.
    const time = Deno.statSync(join(gitDir, name)).mtime ?? 0;
    Deno.copyFileSync(join(gitDir, name), join(folder, name));
    Deno.utimeSync(join(folder, name), time, time);
  }
}

async function addUntracked(real: GitOptions, scratch: GitOptions): Promise<void> {
  const untracked = await git(["ls-files", "-z", "--others", "--exclude-standard"], real);
  const empty = await gitText(["hash-object", "-w", "--stdin"], scratch);
  // latin1 carries a name's bytes through unchanged. A name that ends in a slash is a repository of its own.
  const entries = Buffer.from(untracked).toString("latin1").split("\0").filter((name) => /[^/]$/.test(name))
    .map((name) => `100644 ${empty}\t${name}\0`);
  await git(["update-index", "-z", "--index-info"], {
    ...scratch,
    input: Buffer.from(entries.join(""), "latin1"),
  });
}

/**
 * Makes the diff. Each side gets an index of its own, so that filtered files can be removed before git prints any
 * content.
 */
async function compare(
  folder: string,
  real: GitOptions,
  from: string,
  to?: string,
): Promise<Pick<GitDiff, "patch" | "before">> {
  const after = await makeScratch(folder, real);
  const before = { ...after, env: { ...after.env, GIT_INDEX_FILE: join(folder, "before") } };
  await git(["read-tree", from], before);
  await (to ? git(["read-tree", to], after) : copyIndex(folder, real));
  // Only the index shows that a filtered file was renamed, because on disk it is nothing like what is stored.
  const stored = await changesOf([...COMPARISON, "--cached", from, "--"], after);
  if (!to) await addUntracked(real, after);
  const onDisk = to ? [] : await changesOf([...COMPARISON, from, "--"], after);

  const filtered = await filteredPaths([...stored, ...onDisk], real, [before, after]);
  for (const index of [before, after]) await removeFromIndex(filtered, index);
  const base = await gitText(["write-tree", "--missing-ok"], before);
  const patch = await git(
    ["diff-index", "--patch", ...COMPARISON, ...to ? ["--cached"] : [], base, "--"],
    after,
  );
  const leftOut = (to ? stored : onDisk).filter(({ paths }) => paths.some((path) => filtered.has(path)));
  const shown = await changesOf([...COMPARISON, ...to ? ["--cached"] : [], base, "--"], after);
  return {
    patch: Buffer.concat([patch, Buffer.from(leftOut.map(headerOf).join(""))]),
    before: await earlierContents(shown, after),
  };
}

export interface GitDiff {
  /** It is empty if nothing differs. */
  patch: Uint8Array;
  /** The id of the commit that it starts from. */
  base: string;
  /** Changed text files as they were before, by their paths in the patch. They give the lines between its hunks. */
  before: [path: string, content: Uint8Array][];
  /** A sentence for each thing that the patch leaves out. */
  warnings: string[];
}

/** The diff of a revision with the working tree, or of a range. It leaves the repository as it was. */
export async function gitDiff(worktree: string, revision: string, cancel: AbortSignal): Promise<GitDiff> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUT)]);
  const real = { signal, cwd: await gitText(["rev-parse", "--show-toplevel"], { cwd: worktree, signal }) };
  const [from, to] = await endsOf(revision, real);
  const folder = Deno.makeTempDirSync({ prefix: "inbox-diff-" });
  try {
    const diff = await compare(folder, real, from, to);
    checkLineCount("The diff", new TextDecoder().decode(diff.patch));
    return { ...diff, base: from, warnings: [] };
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
