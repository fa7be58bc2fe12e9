import { isIndexing } from "../../store/indexing_flag.ts";
import { dataDir } from "../../system/folders.ts";
import { say } from "../command.ts";

const LOOK_EVERY = 100;

/** Until it is disposed, says once that the Inbox is reading its history, if it is. */
export function noteIndexing(): Disposable {
  const dir = dataDir();
  const timer = setInterval(() => {
    if (!isIndexing(dir)) return;
    clearInterval(timer);
    say("Reading your history to build its index. Later starts will not need to.");
  }, LOOK_EVERY);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
