import { join } from "node:path";
import { write } from "./files.ts";

/** Gives the sandbox's later processes a wall clock of their own, and returns what sets it, such as to "-1h". */
export async function wallClock(box) {
  const file = write(join(box.root, "clock"), "+0");
  const { stdout } = await box.exec(["faketime", "-f", "+0", "printenv", "LD_PRELOAD"]).finish();
  Object.assign(box.env, {
    LD_PRELOAD: stdout.trim(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  });
  return (offset) => Deno.renameSync(write(`${file}.next`, offset), file);
}
