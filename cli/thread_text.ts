/** A thread as terminal text. */
import { callAsPerson } from "../client/person.ts";
import { answerSummary } from "../core/answer.ts";
import { sizeText } from "../core/attachments.ts";
import { deliveryText, NEEDS_TAKE_OVER } from "../core/delivery/status.ts";
import { takeOverLine } from "../core/reply_text.ts";
import { splitMessage } from "../core/prose.ts";
import { oneLine, trimNewlines } from "../core/text.ts";
import { isReply, type Message, type Question, type Thread } from "../core/wire.ts";
import { pathIn } from "../store/data_dir.ts";
import { paint } from "./screen.ts";

export function readThread(dir: string, id: string): Promise<{ cursor: number; thread: Thread }> {
  return callAsPerson(dir, `threads/${encodeURIComponent(id)}`);
}

export function headText({ subject, project, thread_id, resolved_at }: Thread): string {
  const about = [oneLine(project.name, 80), thread_id, resolved_at && "resolved"].filter(Boolean).join(" · ");
  return `${paint("bold", subject)}\n${paint("dim", about)}`;
}

function questionText(
  { position, prompt, state, answer, context, stopped, holds_up, choices, recommendation }: Question,
): string {
  return [
    paint("bold", `Q${position}. ${prompt}`) +
    paint("dim", ` [${state}${answer ? `: ${oneLine(answerSummary(answer), 60)}` : ""}]`),
    context && paint(null, context),
    stopped && paint("red", `Stopped: ${stopped}`),
    holds_up.length && paint("yellow", `Holds up: ${holds_up.join("; ")}`),
    ...choices.map(({ label, description }) =>
      paint(null, `  - ${label}`) + paint("dim", description ? ` — ${description}` : "")
    ),
    recommendation && paint("green", `Recommended: ${recommendation}`),
  ].filter(Boolean).join("\n");
}

export function messageText(dir: string, message: Message): string {
  const from = isReply(message)
    ? "You"
    : [message.author.name, message.author.branch].filter(Boolean).join(" on ");
  const deliveries = isReply(message) ? message.deliveries : [];
  return [
    paint("dim", `── ${oneLine(from, 100)}, ${new Date(message.created_at).toLocaleString()}`),
    ...splitMessage(message).map((part) =>
      typeof part === "string" ? paint(null, trimNewlines(part)) : questionText(part)
    ),
    (isReply(message) ? [] : message.attachments).map(({ name, size, sha256 }) =>
      paint("dim", `Attached: ${name} (${sizeText(size)}) ${pathIn(dir, "blobs", sha256)}`)
    ).join("\n"),
    ...deliveries.map((each) =>
      NEEDS_TAKE_OVER.includes(each.status)
        ? paint(
          "yellow",
          `${deliveryText(each)}\n${takeOverLine(message.thread_id)}${
            each.resume ? `\nTo resume it: ${each.resume}` : ""
          }`,
        )
        : paint("dim", deliveryText(each))
    ),
  ].filter(Boolean).join("\n\n");
}
