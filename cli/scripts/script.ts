/** How `send`, `ask` and `confirm` call the tools: as an agent of their own, for the length of one run. */
import { resolve } from "node:path";
import { AgentClient, type Caller, newSessionId } from "../../agent/agent_client.ts";
import { connectionTo } from "../../agent/connect.ts";
import { Workspaces } from "../../agent/workspace.ts";
import type { SentInThread } from "../../core/connection.ts";
import { dataDir, leaveWorkingFolder } from "../../system/folders.ts";
import { writeStdout } from "../../system/stdout.ts";
import { type Args, say, UsageError } from "../command.ts";

/** The longest that a timer can run, in seconds. */
const MOST_SECONDS = 2_000_000;

export type Data = Record<string, unknown>;

export function timeoutOf(args: Args): number | undefined {
  const text = args.text("timeout");
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= MOST_SECONDS) return Number(text);
  throw new UsageError(`--timeout takes seconds, up to ${MOST_SECONDS}, not "${text}".`);
}

export function afterSeconds(seconds?: number): AbortSignal {
  return seconds ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : new AbortController().signal;
}

/** Prints what came of a reply. If it throws, the reply does not count as delivered. */
export async function printReplied(text: string): Promise<void> {
  if (await writeStdout(`${text}\n`)) return;
  throw new Error(
    "The reply could not be printed, since stdout is closed. It stays undelivered in the Inbox.",
  );
}

/** Counts the time on a terminal, and wipes that line at the end. */
function showProgress(): Disposable {
  const started = performance.now();
  const draw = (text: string): void => {
    if (Deno.stderr.isTerminal()) Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
  };
  const timer = setInterval(() => {
    const seconds = Math.round((performance.now() - started) / 1000);
    draw(`Waiting for ${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
  }, 1000);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      draw("");
    },
  };
}

export class Script implements AsyncDisposable {
  constructor(readonly agent: AgentClient, readonly caller: Caller) {}

  /** Relative paths of images start in `filesFrom`, by default the working folder. */
  static async start(name: string, filesFrom?: string): Promise<Script> {
    const [dir, workspaces, session] = [dataDir(), new Workspaces(), await newSessionId()];
    const connection = connectionTo(dir);
    // A named thread may hold the answer to another run's question, which is no answer to this one.
    connection.join(session, { wakes: false, ownOnly: true });
    const { startFolder } = workspaces;
    const caller = {
      session,
      name,
      host: null,
      workspace: workspaces.of(startFolder),
      filesFrom: filesFrom ?? startFolder,
      wakes: false,
    };
    return new Script(new AgentClient(dir, connection), caller);
  }

  /** Gives undefined once the signal aborts. A reply in the result counts as delivered once `use` has returned. */
  async call(
    tool: string,
    input: Data,
    { use, signal = afterSeconds(), question }: {
      use?(data: Data): Promise<void>;
      signal?: AbortSignal;
      question?: Caller["question"];
    } = {},
  ): Promise<Data | undefined> {
    let data: Data | undefined;
    await this.agent.callTool(
      tool,
      input,
      { ...this.caller, question },
      async ({ structuredContent, content: [first] }) => {
        if (!structuredContent) {
          throw new Error(
            first?.type === "text" ? first.text : "The Inbox refused the call.",
          );
        }
        // `next` is guidance for a model.
        const { next: _, ...rest } = structuredContent;
        data = rest;
        await use?.(data);
        return true;
      },
      signal,
    );
    return data;
  }

  /** Sends a message with what the command line says of its thread and its files. */
  async send(args: Args, body: string, question?: Caller["question"]): Promise<Data> {
    const attachments = args.all("attach").map((path) => resolve(path));
    const input = {
      body,
      subject: args.text("subject"),
      thread: args.text("thread"),
      diff: args.text("diff"),
      attachments,
    };
    const sent = await this.call("send_message", input, { question }) ?? {};
    for (const warning of [sent.warnings].flat()) say(`Warning: ${warning}`);
    return sent;
  }

  /** Waits until a sent message has a reply, which `use` gets, or its thread is resolved, or the signal aborts. */
  async waitFor(
    { thread_id, cursor, url }: Data,
    signal: AbortSignal,
    use: (replied: Data) => Promise<void>,
  ): Promise<Data | undefined> {
    say(`Sent. Answer at ${url} or with "inbox answer".`);
    leaveWorkingFolder();
    using progress = showProgress();
    async function useReplied(data: Data): Promise<void> {
      if (data.status !== "replied") return;
      progress[Symbol.dispose]();
      await use(data);
    }
    let data: Data | undefined;
    do data = await this.call("wait_for_reply", { thread_id, cursor }, { use: useReplied, signal }); while (
      data?.status === "waiting"
    );
    return data;
  }

  async sentIn(thread_id: string): Promise<SentInThread> {
    await this.agent.connection.open();
    return this.agent.connection.request("sent", { thread_id, session: this.caller.session });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.agent.connection.close();
  }
}
