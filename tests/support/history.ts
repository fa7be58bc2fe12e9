// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A history in a temporary folder, opened in the test's own process, and long ones written straight to disk. */
import { write } from "./files.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { idempotencyOf, projectIdOf, shortHash } from "../../store/ids.ts";
import { Writer } from "../../store/writer.ts";
import { Lock } from "../../system/lock.ts";
import { ask } from "./questions.ts";
import { join } from "node:path";

export const author = (session) => ({
  kind: "agent",
  session,
  name: "agent",
  host: null,
  worktree: "/work",
  branch: "main",
});

export class TemporaryInbox {
  dir = Deno.makeTempDirSync({ prefix: "inbox-test-" });
  lock = Lock.try(join(this.dir, "server.lock"));
  logged = [];
  inbox = this.reopen();

  /** `meanwhile` runs while nothing has the folder open. */
  reopen(meanwhile) {
    this.inbox?.[Symbol.dispose]();
    meanwhile?.();
    return this.inbox = new Inbox(new Writer(this.dir, this.lock), (text) => this.logged.push(text));
  }

  post(body, more) {
    return postMessage(this.inbox, { root: () => "/work", author: author("s"), body, ...more }).message;
  }

  logOf(root = "/work") {
    return join(this.dir, "projects", shortHash(root), "log.jsonl");
  }

  [Symbol.dispose]() {
    this.inbox[Symbol.dispose]();
    this.lock[Symbol.dispose]();
    Deno.removeSync(this.dir, { recursive: true });
  }
}

/** Writes a history straight into a data folder: `messages` of about 1 KB, one to a thread, ten to a session. */
export function seedHistory(dir, { messages, projects = 50 }) {
  using temporary = new TemporaryInbox();
  const filler = "The importer reads each row, checks it against the schema and retries twice. ".repeat(12);
  const sample = (body) => temporary.inbox.history.read(temporary.post(body));
  const samples = [sample(`${filler}\n\n${ask("Go ahead?")}`), sample(filler)];
  const logs = Array.from({ length: projects }, (_, i) => ({
    project: {
      id: projectIdOf(`/history/project-${i}`),
      name: `project-${i}`,
      root: `/history/project-${i}`,
    },
    lines: [],
  }));
  for (let seq = 1; seq <= messages; seq++) {
    const { project, lines } = logs[seq % projects];
    const line = samples[seq % 4 ? 1 : 0];
    const id = `msg_${`${seq}`.padStart(26, "0")}`;
    const record = {
      ...line.record,
      thread_id: id,
      project,
      subject: `Thread ${seq}`,
      author: author(`session-${seq % projects}-${Math.floor(seq / projects / 10)}`),
      idempotency: idempotencyOf(id, id),
      body: `${line.record.body}\nTicket ${seq}.`,
    };
    lines.push(`${JSON.stringify({ ...line, seq, id, record })}\n`);
  }
  for (const { project, lines } of logs) {
    write(join(dir, "projects", shortHash(project.root), "log.jsonl"), lines.join(""), 0o600);
  }
}
