// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A history in a temporary folder, opened in the test's own process, and long ones written straight to disk. */
import { write } from "./files.ts";
import { conversationOf } from "../../inbox/conversations/facts.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { idempotencyOf, projectIdOf, shortHash, turnIdOf } from "../../store/ids.ts";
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

/** Writes conversations straight into a data folder, each with so many turns of about 1 KB. Only the last one waits. */
export function seedConversations(dir, turnCounts, projects = 50) {
  const words = "The importer reads each row, checks it against the schema and retries twice. ".repeat(12);
  const logs = Array.from({ length: projects }, () => []);
  const rootOf = (i) => `/history/project-${i % projects}`;
  let seq = 0;
  turnCounts.forEach((turns, i) => {
    const [session, root] = [`session-${i}`, rootOf(i)];
    const thread_id = conversationOf(session);
    const add = (kind, id, record) =>
      logs[i % projects].push(
        `${
          JSON.stringify({
            v: 3,
            seq: ++seq,
            at: new Date().toISOString(),
            kind,
            id,
            record: { thread_id, ...record },
          })
        }\n`,
      );
    const project = { id: projectIdOf(root), name: `project-${i % projects}`, root };
    add("conversation", thread_id, {
      project,
      author: author(session),
      start_folder: root,
      title: null,
      first_line: `Task ${i}`,
    });
    const waits = i === turnCounts.length - 1;
    for (let turn = 0; turn < turns; turn++) {
      add("typed", turnIdOf(session, "start", `${turn}`), { body: `Do step ${turn}` });
      const end = {
        author: author(session),
        outcome: "finished",
        error: null,
        continues: false,
        waits,
        threads: [],
      };
      add("turn_end", turnIdOf(session, "end", `${turn}`), {
        ...end,
        body: `${words}\nStep ${turn} is done.`,
      });
    }
  });
  logs.forEach((lines, i) =>
    write(join(dir, "projects", shortHash(rootOf(i)), "log.jsonl"), lines.join(""), 0o600)
  );
}
