import { join } from "node:path";
import { filesIn } from "./files.ts";

/** Makes every claim so old that the next start prunes it, unless its reply is pending. */
export function ageClaims({ dir }) {
  for (const path of filesIn(join(dir, "claims"))) Deno.utimeSync(path, 1, 1);
}
