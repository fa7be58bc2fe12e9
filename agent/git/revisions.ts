/** Finds the commits that a diff compares. */
import type { ShimMethods } from "../../core/sessions/report.ts";
import { oneLine } from "../../core/text.ts";
import { gitLines, type GitOptions, gitText, NoDiff } from "./run.ts";

/** As the end of a range, this stands for the working tree. */
export const WORKTREE = "WORKTREE";
/** What a default branch may be called, the likeliest first. */
const USUAL_NAMES = ["main", "master", "trunk", "develop", "default"];

/** A revision or a range that an agent named, or where the person's view of the changes starts. */
export type Asked = { revision: string } | Omit<ShimMethods["changes"][0], "session">;

export interface Ends {
  from: string;
  /** Without it, the other side is the working tree. */
  to?: string;
  warnings?: string[];
}

function verify(name: string, real: GitOptions): Promise<string> {
  return gitText(["rev-parse", "--verify", "--quiet", name], { ...real, mayFindNothing: true });
}

function mergeBase(commits: string[], real: GitOptions): Promise<string> {
  return gitText(["merge-base", ...commits], { ...real, mayFindNothing: true });
}

async function objectNamed(name: string, real: GitOptions): Promise<string> {
  const named = oneLine(name, 100);
  if (name.startsWith("-")) {
    throw new NoDiff(`"${named}" looks like an option.`, "diff takes a revision, such as HEAD.");
  }
  const id = await verify(name, real);
  // Before the first commit, everything is new.
  if (name === "HEAD") return id || gitText(["hash-object", "-t", "tree", "--stdin"], real);
  if (/^\w+$/.test(id) && await verify(`${id}^{tree}`, real)) return id;
  throw new NoDiff(
    `git knows no revision "${named}" in ${real.cwd}.`,
    `Name one, such as HEAD, or a range, such as main...${WORKTREE}.`,
  );
}

async function endsOfRevision(revision: string, real: GitOptions): Promise<Ends> {
  const [, left, dots, right] = /^(.*?)(\.\.\.?)(.*)$/s.exec(revision) ?? [];
  if (!dots) return { from: await objectNamed(revision, real) };
  const from = await objectNamed(left || "HEAD", real);
  const to = right === WORKTREE ? undefined : await objectNamed(right || "HEAD", real);
  if (dots === "..") return { from, to };
  const base = await mergeBase([from, to ?? "HEAD"], real);
  if (base) return { from: base, to };
  throw new NoDiff(`The two ends of ${oneLine(revision, 100)} have no commit in common.`);
}

/** The default branch here and on its remote, since either may be ahead. It is empty if no branch looks like the default. */
async function defaultBranch(real: GitOptions): Promise<{ ref: string; isCheckedOut: boolean }[]> {
  const lines = await gitLines([
    "for-each-ref",
    "--format=%(refname) %(symref) %(HEAD)",
    "refs/heads",
    "refs/remotes",
  ], real);
  const refs = lines.map((line) => {
    const [ref = "", target = "", mark] = line.split(" ");
    return { ref, target, isCheckedOut: mark === "*" };
  });
  const heads = refs.filter(({ ref, target }) => target && /^refs\/remotes\/[^/]+\/HEAD$/.test(ref));
  const head = heads.find(({ ref }) => ref === "refs/remotes/origin/HEAD") ?? heads[0];
  const remotes = [...head ? [head.target] : [], ...USUAL_NAMES.map((name) => `refs/remotes/origin/${name}`)];
  return remotes.values().map((remote) => {
    const local = remote.replace(/^refs\/remotes\/[^/]+/, "refs/heads");
    return refs.filter(({ ref }) => ref === remote || ref === local);
  }).find((found) => found.length) ?? [];
}

/** Where a reviewed diff started, or where the branch has parted from that since. Failing both, it is the head. */
async function reviewStart(head: string, reviewed: string | undefined, real: GitOptions): Promise<string> {
  if (!reviewed) return head;
  if (await verify(`${reviewed}^{commit}`, real)) return await mergeBase([head, reviewed], real) || head;
  // A diff from before the first commit starts from the empty tree.
  return await verify(`${reviewed}^{tree}`, real) || head;
}

/** On the default branch itself, the work is what its remote does not have, or without one what is under review. */
async function branchStart(real: GitOptions, reviewed?: string): Promise<Ends> {
  const [head, refs] = await Promise.all([verify("HEAD", real), defaultBranch(real)]);
  if (!head) return { from: await objectNamed("HEAD", real) };
  const others = refs.filter(({ isCheckedOut }) => !isCheckedOut).map(({ ref }) => ref);
  const from = others.length
    ? await mergeBase([head, ...others], real)
    : refs.length && await reviewStart(head, reviewed, real);
  if (from) return { from };
  const why = refs.length
    ? "This branch has no commit in common with the default branch"
    : "Inbox cannot tell which branch is the default";
  return { from: head, warnings: [`${why}, so this is only what is not committed.`] };
}

export async function endsOf(asked: Asked, real: GitOptions): Promise<Ends> {
  if ("revision" in asked) return endsOfRevision(asked.revision, real);
  const { base, reviewed } = asked;
  if (base === "uncommitted") return { from: await objectNamed("HEAD", real) };
  if (reviewed && !/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(reviewed)) {
    throw new NoDiff("The reviewed diff names no commit.");
  }
  if (base === "branch" || !reviewed) return branchStart(real, reviewed);
  if (await verify(`${reviewed}^{tree}`, real)) return { from: reviewed };
  const start = await branchStart(real);
  const gone =
    "The commit that the reviewed diff started from is gone, so this starts where the branch does.";
  return { ...start, warnings: [gone, ...start.warnings ?? []] };
}
