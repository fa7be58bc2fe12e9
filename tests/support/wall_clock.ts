import { join } from "node:path";
import { write } from "./files.ts";

/**
 * The loader fills in `$LIB`. The `faketime` command would name this too, but it fails when it gets the id of a process
 * that was killed and left its semaphore behind.
 */
const LIBRARY = "/usr/$LIB/faketime/libfaketime.so.1";

/** Gives the sandbox's later processes a wall clock of their own, and returns what sets it, such as to "-1h". */
export function wallClock(box) {
  const file = write(join(box.root, "clock"), "+0");
  Object.assign(box.env, {
    LD_PRELOAD: LIBRARY,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  });
  return (offset) => Deno.renameSync(write(`${file}.next`, offset), file);
}
