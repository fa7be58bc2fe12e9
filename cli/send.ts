import { dirname, resolve } from "node:path";
import { AgentClient, type Caller, newSessionId } from "../agent/agent_client.ts";
import { fieldsOf } from "../core/input.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, print, printJson, say, UsageError } from "./command.ts";
import { readMessage } from "./message_file.ts";

/** The longest that a timer can run, in seconds. */
const MOST_SECONDS = 2_000_000;

interface Result {
  data: Record<string, unknown>;
  /** Tells the Inbox that the reply in it has been shown. */
  confirm(): void;
}

type Call = (tool: string, input: Record<string, unknown>, signal?: AbortSignal) => Promise<Result>;

function timeoutOf(args: Args): number | undefined {
  const text = args.text("timeout");
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= MOST_SECONDS) return Number(text);
  throw new UsageError(`--timeout takes seconds, up to ${MOST_SECONDS}, not "${text}".`);
}

/** Counts the time on a terminal, and wipes that line at the end. */
function showProgress(): Disposable {
  const started = Date.now();
  const draw = (text: string): void => {
    if (Deno.stderr.isTerminal()) Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
  };
  const timer = setInterval(() => {
    const seconds = Math.round((Date.now() - started) / 1000);
    draw(`Waiting for ${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
  }, 1000);
  return { [Symbol.dispose]: () => (clearInterval(timer), draw("")) };
}

/** The wait's last result, which is still `waiting` if the time ran out. */
async function waitFor(call: Call, { thread_id, cursor }: Result["data"], seconds?: number): Promise<Result> {
  using _progress = showProgress();
  const signal = seconds ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : undefined;
  try {
    while (true) {
      const result = await call("wait_for_reply", { thread_id, cursor }, signal);
      const { status, reply } = result.data;
      if (status === "waiting") continue;
      // A named thread may hold the answer to an earlier run's question, which is no answer to this one.
      if (status === "resolved" || Number(result.data.cursor) > Number(cursor)) return result;
      say(`An earlier question in this thread was answered:\n${fieldsOf(reply).body}\n`);
      result.confirm();
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
    return { data: { status: "waiting", thread_id, cursor }, confirm() {} };
  }
}

export async function run(args: Args): Promise<Ending> {
  const seconds = timeoutOf(args);
  const [file = "-"] = args.positionals;
  const body = await readMessage(file);
  const agent = new AgentClient(dataDir());
  const caller: Caller = {
    session: await newSessionId(),
    name: "inbox send",
    host: null,
    folder: Deno.cwd(),
    // A Markdown file names its images from where it is. A pipe, such as `<(…)`, is nowhere.
    filesFrom: file !== "-" && Deno.statSync(file).isFile ? dirname(resolve(file)) : undefined,
    wakes: false,
  };
  const call: Call = async (tool, input, signal) => {
    const { result: { structuredContent, content: [first] }, handed } = await agent.callTool(
      tool,
      input,
      caller,
      signal,
    );
    if (!structuredContent) {
      throw new Error(first?.type === "text" ? first.text : "The Inbox refused the message.");
    }
    // `next` is guidance for a model.
    const { next: _, ...data } = structuredContent;
    return {
      data,
      confirm: () => handed.forEach((id) => agent.bridge.report(caller.session, id, "delivered")),
    };
  };

  const { data: sent } = await call("send_message", {
    body,
    subject: args.text("subject"),
    thread: args.text("thread"),
    attachments: args.all("attach").map((path) => resolve(path)),
  });
  for (const warning of [sent.warnings].flat()) say(`Warning: ${warning}`);
  if (!args.flag("wait") && !seconds) {
    if (args.flag("json")) printJson(sent);
    else print(`${sent.url}`);
    return EXIT.ok;
  }

  say(`Sent. Answer at ${sent.url} or with "inbox answer".`);
  agent.bridge.attend(caller.session, false);
  const { data, confirm } = await waitFor(call, sent, seconds);
  if (args.flag("json")) printJson(data);
  if (data.status === "resolved") throw new Error("The thread was resolved with no reply.");
  if (data.status === "waiting") {
    say(`inbox: No reply within ${seconds} s. The question stays open.`);
    return EXIT.timeout;
  }
  if (!args.flag("json")) print(`${fieldsOf(data.reply).body}`);
  confirm();
  await agent.bridge.settled();
  return EXIT.ok;
}
