/** A thread as terminal text. */
import { callAsPerson } from "../client/person.ts";
import { answerSummary } from "../core/answer.ts";
import { isDiff, pathOf, sizeText } from "../core/attachments.ts";
import { deliveryText, NEEDS_TAKE_OVER } from "../core/delivery/status.ts";
import { takeOverLine } from "../core/reply_text.ts";
import { splitMessage } from "../core/prose.ts";
import { isOn, pathText } from "../core/review/comments.ts";
import { diffIn } from "../core/review/content.ts";
import { guidedDiff, readGuide } from "../core/review/guide.ts";
import { oneLine, trimNewlines } from "../core/text.ts";
import { type Attachment, isReply, type Message, type Question, type Thread } from "../core/wire.ts";
import { pathIn } from "../store/data_dir.ts";
import { readText } from "../system/files.ts";
import { commentText, diffText, type ShownComment } from "./diff_text.ts";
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
    paint(
      "dim",
      ` [${state}${
        answer ? `: ${oneLine(answerSummary(answer), 60)}${answer.remember ? ", remembered" : ""}` : ""
      }]`,
    ),
    context && paint(null, context),
    stopped && paint("red", `Stopped: ${stopped}`),
    holds_up.length && paint("yellow", `Holds up: ${holds_up.join("; ")}`),
    ...choices.map(({ label, description }) =>
      paint(null, `  - ${label}`) +
      paint("dim", description ? ` — ${description.replaceAll("\n", "\n    ")}` : "")
    ),
    recommendation && paint("green", `Recommended: ${recommendation}`),
  ].filter(Boolean).join("\n");
}

/** The comments on an attachment, sent and unsent. */
function commentsOn({ messages, draft }: Thread, file: Attachment): ShownComment[] {
  const sent = messages.filter(isReply).flatMap(({ comments = [] }) => comments);
  return [
    ...sent.map((each) => ({ ...each, isSent: true })),
    ...(draft.comments ?? []).map((each) => ({ ...each, isSent: false })),
  ].filter((each) => isOn(each, file));
}

function attachmentText(
  dir: string,
  thread: Thread,
  { body, attachments }: Message,
  file: Attachment,
): string {
  const blob = pathIn(dir, "blobs", file.sha256);
  const text = isDiff(file) ? readText(blob) : undefined;
  const { files, problem } = text ? diffIn(file, text) : {};
  const comments = commentsOn(thread, file);
  return [
    paint("dim", `Attached: ${pathText(pathOf(file))} (${sizeText(file.size)}) ${blob}`),
    problem && paint("yellow", problem),
    // A reply shows its own comments with their lines.
    ...files
      ? [`\n${diffText(readGuide(guidedDiff(attachments) === file ? body : "", files).chapters, comments)}`]
      : comments.filter(({ isSent }) => !isSent).map((each) => commentText(each.path ?? pathOf(file), each)),
  ].filter(Boolean).join("\n");
}

export function messageText(dir: string, thread: Thread, message: Message): string {
  const from = isReply(message)
    ? "You"
    : [message.author.name, message.author.branch].filter(Boolean).join(" on ");
  const deliveries = isReply(message) ? message.deliveries : [];
  return [
    paint("dim", `── ${oneLine(from, 100)}, ${new Date(message.created_at).toLocaleString()}`),
    ...splitMessage(message).map((part) =>
      typeof part === "string" ? paint(null, trimNewlines(part)) : questionText(part)
    ),
    (isReply(message) ? [] : message.attachments).map((file) => attachmentText(dir, thread, message, file))
      .join("\n"),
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
