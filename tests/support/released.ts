/** The program of an earlier release, taken from the repository's history. */
import { join } from "node:path";
import { Child } from "./child.ts";
import { commandOf, POSIX, ROOT } from "./sandbox.ts";

const FIRST_RELEASE = "0bab5d3";

/** A shallow clone or a tarball lacks it. The tests that need it then show as ignored. */
export const HAS_RELEASE = POSIX &&
  new Deno.Command("git", { args: ["cat-file", "-e", FIRST_RELEASE], cwd: ROOT }).outputSync().success;

export async function releasedCommand(box) {
  const folder = join(box.root, "released");
  Deno.mkdirSync(folder);
  await new Child(["sh", "-c", `git archive ${FIRST_RELEASE} | tar -x -C "$0"`, folder], { cwd: ROOT })
    .finish();
  return commandOf(join(folder, "main.ts"));
}
