import { dirname, resolve } from "node:path";
import { fieldsOf } from "../../core/input.ts";
import { printable } from "../../core/text.ts";
import { type Args, type Ending, EXIT, jsonText, print, printJson, say } from "../command.ts";
import { readMessage } from "../scripts/message_file.ts";
import { afterSeconds, printReplied, Script, timeoutOf } from "../scripts/script.ts";

export async function run(args: Args): Promise<Ending> {
  const [seconds, asJson, [file = "-"]] = [timeoutOf(args), args.flag("json"), args.positionals];
  const body = await readMessage(file);
  // A Markdown file names its images from where it is. A pipe, such as `<(…)`, is nowhere.
  const isFile = file !== "-" && Deno.statSync(file).isFile;
  await using script = await Script.start("inbox send", isFile ? dirname(resolve(file)) : undefined);
  const sent = await script.send(args, body);
  if (!args.flag("wait") && !seconds) {
    if (asJson) printJson(sent);
    else print(`${sent.url}`);
    return EXIT.ok;
  }

  const data = await script.waitFor(sent, afterSeconds(seconds), (replied) => {
    const bodies = [replied.reply, replied.later].flat().map((reply) => fieldsOf(reply).body);
    return printReplied(asJson ? jsonText(replied) : printable(bodies.join("\n\n")));
  });
  if (data?.status === "replied") return EXIT.ok;
  if (asJson) printJson(data ?? { status: "waiting", thread_id: sent.thread_id, cursor: sent.cursor });
  if (data) throw new Error("The thread was resolved with no reply.");
  say(`inbox: No reply within ${seconds} s. The question stays open.`);
  return EXIT.timeout;
}
