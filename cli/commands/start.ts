import { ensureRunning } from "../../client/lifecycle.ts";
import { asPerson } from "../../client/person.ts";
import { threadUrl } from "../../core/thread_url.ts";
import { hostNamed } from "../../hosts/hosts.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, print, UsageError } from "../command.ts";
import { showScreenOf } from "../print/start_failure.ts";
import { readMessage } from "../scripts/message_file.ts";

export async function run(args: Args): Promise<void> {
  const [dir, [name = "", ...given]] = [dataDir(), args.positionals];
  const host = hostNamed(name);
  if (!host) throw new UsageError(`There is no host "${name}".`);
  const { thread_id } = await asPerson(dir)("POST /sessions", {
    body: {
      idempotency_key: crypto.randomUUID(),
      host: host.id,
      folder: Deno.cwd(),
      words: given.length ? given.join(" ") : await readMessage("-"),
      worktree: args.text("worktree"),
    },
  }).catch(showScreenOf);
  print(threadUrl((await ensureRunning(dir)).registry.url, thread_id));
}
