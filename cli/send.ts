import { AgentClient, type Called, type Caller, newSessionId } from "../client/agent.ts";
import { messageOf } from "../core/errors.ts";
import { fieldsOf } from "../core/input.ts";
import { LIMITS, mebibytes, tooLarge } from "../core/limits.ts";
import { dataDir } from "../store/data_dir.ts";
import { type Args, type Ending, EXIT, print, printJson, say } from "./command.ts";

async function readMessage(file = "-"): Promise<string> {
  if (file === "-" && Deno.stdin.isTerminal()) say("Type the message in Markdown, then press Ctrl+D.");
  const source = file === "-" ? "The input" : file;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === "-" ? Deno.stdin : await Deno.open(file)).readable) {
      chunks.push(chunk);
      if ((size += chunk.length) > LIMITS.textBytes) break;
    }
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error).split(" (os error")[0]}.`);
  }
  if (size > LIMITS.textBytes) throw tooLarge(source, mebibytes(LIMITS.textBytes), "Shorten it.");
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks).bytes());
  } catch {
    throw new Error(`${source} is not UTF-8 text. Save it as UTF-8.`);
  }
  if (!text.trim()) throw new Error(`${source} is empty, so there is nothing to send.`);
  return text;
}

export async function run(args: Args): Promise<Ending> {
  const body = await readMessage(args.positionals[0]);
  const agent = new AgentClient(dataDir());
  const caller: Caller = {
    session: await newSessionId(),
    name: "inbox send",
    host: null,
    folder: Deno.cwd(),
    wakes: false,
  };

  async function call(
    tool: string,
    input: Record<string, unknown>,
  ): Promise<Pick<Called, "handed"> & { data: Record<string, unknown> }> {
    const { result: { structuredContent, content: [first] }, handed } = await agent.callTool(
      tool,
      input,
      caller,
    );
    if (!structuredContent) {
      throw new Error(first?.type === "text" ? first.text : "The Inbox refused the message.");
    }
    // `next` is guidance for a model.
    const { next: _, ...data } = structuredContent;
    return { data, handed };
  }

  const { data: sent } = await call("send_message", {
    body,
    subject: args.text("subject"),
    thread: args.text("thread"),
  });
  for (const warning of [sent.warnings].flat()) say(`Warning: ${warning}`);
  if (!args.flag("wait")) {
    if (args.flag("json")) printJson(sent);
    else print(`${sent.url}`);
    return EXIT.ok;
  }

  say(`Sent. Waiting for your answer at ${sent.url}`);
  agent.bridge.attend(caller.session, false);
  while (true) {
    const { data, handed } = await call("wait_for_reply", { thread_id: sent.thread_id, cursor: sent.cursor });
    if (data.status === "waiting") continue;
    if (args.flag("json")) printJson(data);
    if (data.status === "resolved") throw new Error("The thread was resolved with no reply.");
    if (!args.flag("json")) print(`${fieldsOf(data.reply).body}`);
    for (const reply of handed) void agent.bridge.report(caller.session, reply, "delivered");
    await agent.bridge.settled();
    return EXIT.ok;
  }
}
