/** Fetches the packages of the earlier releases that tests run, since a test reaches no registry. */
import { join } from "node:path";
import { HAS_HISTORY, RELEASES } from "./support/released.ts";

for (const commit of HAS_HISTORY ? Object.values(RELEASES) : []) {
  const cwd = Deno.makeTempDirSync();
  for (const name of ["deno.json", "deno.lock"]) {
    const { stdout } = new Deno.Command("git", { args: ["show", `${commit}:${name}`] }).outputSync();
    Deno.writeFileSync(join(cwd, name), stdout);
  }
  const args = ["install", "-q", "--frozen"];
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd }).spawn().status;
  Deno.removeSync(cwd, { recursive: true });
  if (!success) Deno.exit(1);
}
