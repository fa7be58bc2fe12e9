import { fieldsOf, textOf } from "../../core/input.ts";
import type { ShimClient } from "../shim_client.ts";
import type { Engine, Event } from "./engine.ts";

/** The longest that a shim which does not answer can hold up the dialog, in milliseconds. */
const ANSWER_TIMEOUT = 1_000;

/** Whether a `tool.check` is of reading a file that the person attached to a reply. */
export async function readsAttachedFile(
  $: Engine,
  shim: ShimClient | undefined,
  check: Event,
): Promise<boolean> {
  const path = textOf(fieldsOf(check.input).file_path);
  if (!shim || check.tool !== "Read" || !path) return false;
  // The wait fails when the turn is stopped, and then nothing is to be allowed.
  return await Promise.race([shim.mayRead(path), $.clock.sleep(ANSWER_TIMEOUT)]).catch(() => false) === true;
}
