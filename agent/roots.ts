/** Desktop apps start their servers in the home folder or `/`, which is nobody's project. Their roots name the project. */
import { dirname } from "node:path";
import { fieldsOf, textOf } from "../core/input.ts";
import { homeDir } from "../system/folders.ts";

/** A stateless client takes no requests. It is given this as a call's result, and repeats the call with its roots. */
export const ASK_FOR_ROOTS = {
  resultType: "input_required",
  inputRequests: { roots: { method: "roots/list" } },
};

export function isNoProject(folder: string): boolean {
  return folder === dirname(folder) || folder === Deno.realPathSync(homeDir());
}

/** The first folder in a result of `roots/list`. */
export async function firstRoot(listed: unknown): Promise<string | undefined> {
  const uris = [fieldsOf(listed).roots].flat().map((root) => textOf(fieldsOf(root).uri));
  const uri = uris.find((each) => each?.startsWith("file:"));
  return uri && (await import("node:url")).fileURLToPath(uri);
}
