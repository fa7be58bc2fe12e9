/** Which files an adapter may let its agent read without asking the person. */
import { basename } from "node:path";
import { pathIn } from "../store/data_dir.ts";
import { isWatchOnly } from "./host_profile.ts";

/**
 * Whether the path is the copy of a file that the person attached, spelled as a reply spells it. An agent may be able to
 * write in that folder, so a link of either kind does not count, and neither does a folder that is itself a link.
 */
export function mayReadUnasked(dir: string, path: string): boolean {
  const name = basename(path);
  if (isWatchOnly() || path !== pathIn(dir, "copies", name)) return false;
  try {
    const { isFile, nlink } = Deno.lstatSync(path);
    const isInPlace = Deno.realPathSync(path) === pathIn(Deno.realPathSync(dir), "copies", name);
    return isFile && (nlink ?? 1) <= 1 && isInPlace;
  } catch {
    // The person is asked about a file that is missing or cannot be examined.
    return false;
  }
}
