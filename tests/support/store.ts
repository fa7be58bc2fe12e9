/** A store in a temporary folder, opened in the test's own process. */
import { join } from "node:path";
import { Lock } from "../../store/lock.ts";
import { Store } from "../../store/store.ts";

export const author = (session) => ({
  kind: "agent",
  session,
  name: "agent",
  host: null,
  worktree: "/work",
  branch: "main",
});

export class TemporaryStore {
  dir = Deno.makeTempDirSync({ prefix: "inbox-test-" });
  lock = Lock.try(join(this.dir, "server.lock"));
  store = this.reopen();

  reopen() {
    return this.store = new Store(this.dir, this.lock);
  }

  [Symbol.dispose]() {
    this.lock[Symbol.dispose]();
    Deno.removeSync(this.dir, { recursive: true });
  }
}
