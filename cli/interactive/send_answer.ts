/** The writes of `inbox answer`, which may be for a machine that has just gone away. */
import { hasCode } from "../../core/errors.ts";
import { menu } from "./ask_person.ts";
import { say } from "../command.ts";

/** Shows what the person typed for a write that failed, so that it is not lost. */
export function sayTyped(error: unknown, typed: string): void {
  if (!typed.trim()) return;
  say(`${hasCode(error, "machine_unreachable") ? "Not confirmed" : "Not sent"}. Your words were: ${typed}`);
}

/** Every such write can be repeated without being made twice. `typed` is shown if it is given up. */
export async function sendAnswer<T>(write: () => Promise<T>, typed = ""): Promise<T> {
  while (true) {
    try {
      return await write();
    } catch (error) {
      const isAway = hasCode(error, "machine_unreachable");
      if (isAway) say(error.message);
      if (
        isAway &&
        await menu("That may not have arrived.", { again: "Try again", later: "Leave it for later" }) ===
          "again"
      ) {
        continue;
      }
      sayTyped(error, typed);
      throw error;
    }
  }
}
