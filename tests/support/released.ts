/** The program of an earlier release, taken from the repository's history. */
import { join } from "node:path";
import { Child } from "./child.ts";
import { machineHas } from "./needs.ts";
import { commandOf, POSIX, ROOT } from "./sandbox.ts";

/** The commit of each release. */
export const RELEASES = { format1: "0bab5d3", format2: "1f9ab30" };

const hasCommit = (id) =>
  new Deno.Command("git", { args: ["cat-file", "-e", id], cwd: ROOT }).outputSync().success;

/** A shallow clone or a tarball lacks it. */
export const HAS_HISTORY = POSIX &&
  machineHas("the repository's whole history", Object.values(RELEASES).every(hasCommit));

export async function releasedCommand(box, commit = RELEASES.format1) {
  const folder = join(box.root, commit);
  Deno.mkdirSync(folder);
  await new Child(["sh", "-c", `git archive ${commit} | tar -x -C "$0"`, folder], { cwd: ROOT }).finish();
  return commandOf(join(folder, "main.ts"));
}
