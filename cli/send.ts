import { dirname, resolve } from "node:path";
import { AgentClient, type Caller, newSessionId } from "../agent/agent_client.ts";
import { connectionTo } from "../agent/connect.ts";
import { Workspaces } from "../agent/workspace.ts";
import { fieldsOf } from "../core/input.ts";
import { printable } from "../core/text.ts";
import { dataDir, leaveWorkingFolder } from "../system/folders.ts";
import { writeStdout } from "../system/stdout.ts";
import { type Args, type Ending, EXIT, jsonText, print, printJson, say, UsageError } from "./command.ts";
import { readMessage } from "./message_file.ts";

/** The longest that a timer can run, in seconds. */
const MOST_SECONDS = 2_000_000;

type Data = Record<string, unknown>;

/** Calls a tool. A reply in its result counts as delivered if `use` says so. It gives undefined once the signal aborts. */
type Call = (
  tool: string,
  input: Data,
  options?: { use(data: Data): Promise<boolean>; signal?: AbortSignal },
) => Promise<Data | undefined>;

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
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      draw("");
    },
  };
}

function callsAs(agent: AgentClient, caller: Caller): Call {
  return async (
    tool,
    input,
    { use, signal = new AbortController().signal } = { use: () => Promise.resolve(true) },
  ) => {
    let data: Data | undefined;
    await agent.callTool(tool, input, caller, ({ structuredContent, content: [first] }) => {
      if (!structuredContent) {
        throw new Error(first?.type === "text" ? first.text : "The Inbox refused the call.");
      }
      // `next` is guidance for a model.
      const { next: _, ...rest } = structuredContent;
      return use(data = rest);
    }, signal);
    return data;
  };
}

async function printReply(data: Data, asJson: boolean): Promise<void> {
  const bodies = [data.reply, data.later].flat().map((reply) => fieldsOf(reply).body);
  if (await writeStdout(`${asJson ? jsonText(data) : printable(bodies.join("\n\n"))}\n`)) return;
  throw new Error(
    "The reply could not be printed, since stdout is closed. It stays undelivered in the Inbox.",
  );
}

/** Waits for the reply to the message that was sent, and prints it. */
async function waitFor(
  call: Call,
  { thread_id, cursor }: Data,
  asJson: boolean,
  seconds?: number,
): Promise<Ending> {
  using progress = showProgress();
  const signal = seconds ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : undefined;
  async function use(data: Data): Promise<boolean> {
    if (data.status !== "waiting") progress[Symbol.dispose]();
    if (data.status === "replied") await printReply(data, asJson);
    return true;
  }
  let data: Data | undefined;
  do data = await call("wait_for_reply", { thread_id, cursor }, { use, signal }); while (
    data?.status === "waiting"
  );
  if (data?.status === "replied") return EXIT.ok;

  progress[Symbol.dispose]();
  if (asJson) printJson(data ?? { status: "waiting", thread_id, cursor });
  if (data) throw new Error("The thread was resolved with no reply.");
  say(`inbox: No reply within ${seconds} s. The question stays open.`);
  return EXIT.timeout;
}

export async function run(args: Args): Promise<Ending> {
  const seconds = timeoutOf(args);
  const [file = "-"] = args.positionals;
  const body = await readMessage(file);
  const [dir, workspaces, session] = [dataDir(), new Workspaces(), await newSessionId()];
  const connection = connectionTo(dir);
  const call = callsAs(new AgentClient(dir, connection), {
    session,
    name: "inbox send",
    host: null,
    workspace: workspaces.of(workspaces.startFolder),
    // A Markdown file names its images from where it is. A pipe, such as `<(…)`, is nowhere.
    filesFrom: file !== "-" && Deno.statSync(file).isFile ? dirname(resolve(file)) : workspaces.startFolder,
    wakes: false,
  });
  // A named thread may hold the answer to another run's question, which is no answer to this one.
  connection.join(session, { wakes: false, ownOnly: true });
  try {
    const attachments = args.all("attach").map((path) => resolve(path));
    const input = {
      body,
      subject: args.text("subject"),
      thread: args.text("thread"),
      diff: args.text("diff"),
      attachments,
    };
    const sent = await call("send_message", input) ?? {};
    for (const warning of [sent.warnings].flat()) say(`Warning: ${warning}`);
    if (args.flag("wait") || seconds) {
      say(`Sent. Answer at ${sent.url} or with "inbox answer".`);
      leaveWorkingFolder();
      return await waitFor(call, sent, args.flag("json"), seconds);
    }
    if (args.flag("json")) printJson(sent);
    else print(`${sent.url}`);
    return EXIT.ok;
  } finally {
    await connection.close();
  }
}
