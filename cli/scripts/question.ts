/** What `ask` and `confirm` share: one literal question, waited for, and withdrawn if the script gives up. */
import { stripVTControlCharacters } from "node:util";
import { fieldsOf } from "../../core/input.ts";
import type { ScriptQuestion } from "../../core/requests.ts";
import { commentsText } from "../../core/review/comments.ts";
import { attachedLine } from "../../core/reply_text.ts";
import { fenced, printable } from "../../core/text.ts";
import type { Answer } from "../../core/wire.ts";
import { pathIn } from "../../store/data_dir.ts";
import { type Args, type Ending, EXIT, jsonText, say, UsageError } from "../command.ts";
import { readText } from "./message_file.ts";
import { afterSeconds, type Data, printReplied, Script, timeoutOf } from "./script.ts";

/** With the exit code that a shell gives each. Windows has only the first. */
const SIGNALS = ([["SIGINT", EXIT.interrupted], ["SIGTERM", 143], ["SIGHUP", 129]] as const)
  .slice(0, Deno.build.os === "windows" ? 1 : undefined);

/** What the person sent. */
export interface Said {
  answer?: Answer;
  words: string;
  /** Their note, their comments and their files. */
  remarks: string[];
}

/** What a command makes of it. */
export interface Verdict {
  code: number;
  stdout?: string;
  stderr: string[];
}

async function saidIn(script: Script, replied: Data): Promise<Said> {
  const ids = [replied.reply, replied.later].flat().map((reply) => fieldsOf(reply).message_id);
  const sent = await script.sentIn(`${replied.thread_id}`);
  const replies = sent.replies.filter(({ message_id }) => ids.includes(message_id));
  // One Send can also answer another run's question, and that may be the same question.
  const answer = sent.messages.find(({ message_id }) => message_id === replied.asked)?.answers[0];
  const extras = replies.flatMap(({ comments, attachments }) => [
    commentsText(comments),
    ...attachments.map(({ name, sha256 }) => attachedLine(name, pathIn(script.agent.dir, "blobs", sha256))),
  ]);
  return {
    answer,
    words: replies.map(({ words }) => words).filter(Boolean).join("\n\n"),
    remarks: [answer?.note ?? "", ...extras].filter(Boolean),
  };
}

/** Its `code` is that of the first signal. A second one ends the program at once. */
function onSignals(): { signal: AbortSignal; code(): number | undefined } {
  const stop = new AbortController();
  for (const [name, code] of SIGNALS) {
    Deno.addSignalListener(name, () => stop.signal.aborted ? Deno.exit(code) : stop.abort(code));
  }
  return { signal: stop.signal, code: () => stop.signal.reason };
}

async function withdraw(script: Script, { message_id, new_thread }: Data): Promise<void> {
  const body = "The script no longer waits for an answer.";
  const { thread_id } =
    await script.call("send_message", { body, reply_to: message_id, supersedes: [message_id] }) ?? {};
  // Another run may have asked in the same named thread meanwhile.
  const { messages } = await script.sentIn(`${thread_id}`);
  const isAlone = messages.every(({ session }) => session === script.caller.session);
  if (new_thread && isAlone) await script.call("resolve_message", { message_id });
}

export async function askAndJudge(
  name: string,
  args: Args,
  { prompt, choices, context: hint }: ScriptQuestion,
  judge: (said: Said) => Verdict,
): Promise<Ending> {
  const seconds = timeoutOf(args);
  if ([prompt, ...choices].some((text) => !text.trim())) {
    throw new UsageError("The prompt or a choice is empty.");
  }
  if (new Set(choices).size < choices.length) throw new UsageError("Two choices are the same.");
  const piped = Deno.stdin.isTerminal() ? "" : stripVTControlCharacters(await readText("-")).trimEnd();
  const context = [piped, hint].filter(Boolean).join("\n\n");

  const interrupt = onSignals();
  await using script = await Script.start(name);
  // The body is for search and for agents. In a fence, nothing in it is a block or an image.
  const body = fenced(
    [prompt, context, choices.map((label) => `- ${label}`).join("\n")].filter(Boolean).join("\n\n"),
  );
  const sent = await script.send(args, body, { prompt, context, choices });

  let [code, isAnswered]: [number | undefined, boolean] = [undefined, false];
  const data = await script.waitFor(
    sent,
    AbortSignal.any([interrupt.signal, afterSeconds(seconds)]),
    async (replied) => {
      const said = await saidIn(script, { ...replied, asked: sent.message_id });
      const { stdout, stderr, ...verdict } = judge(said);
      if (args.flag("json")) {
        await printReplied(
          jsonText({ thread_id: sent.thread_id, ...said, answer: said.answer ?? null }),
        );
      } else if (stdout !== undefined) await printReplied(printable(stdout));
      for (const text of stderr.filter(Boolean)) say(text);
      [code, isAnswered] = [verdict.code, said.answer !== undefined];
    },
  );
  if (data?.status === "resolved") throw new Error("The thread was resolved with no answer.");
  if (!isAnswered) await withdraw(script, sent);
  if (code === undefined) {
    say(
      `inbox: ${
        interrupt.code() ? "Interrupted" : `No answer within ${seconds} s`
      }. The question is withdrawn.`,
    );
  }
  return interrupt.code() ?? code ?? EXIT.timeout;
}
