/** A thread as terminal text. */
import { answerSummary } from "../../core/answer.ts";
import { DIFF_NAME, isDiff, pathOf, sizeText } from "../../core/attachments.ts";
import { deliveryText, NEEDS_TAKE_OVER } from "../../core/delivery/status.ts";
import { messageOf } from "../../core/errors.ts";
import { onMachine } from "../../core/machines/names.ts";
import { takeOverLine } from "../../core/reply_text.ts";
import { splitMessage } from "../../core/prose.ts";
import { isOn, pathText } from "../../core/review/comments.ts";
import { diffIn } from "../../core/review/content.ts";
import { guidedDiff, readGuide } from "../../core/review/guide.ts";
import { turnText } from "../../core/sessions/text.ts";
import { oneLine, trimNewlines } from "../../core/text.ts";
import { isAgentMessage, isReply, isTyped } from "../../core/posts.ts";
import type { Attachment, Message, Question, Thread } from "../../core/wire.ts";
import { pathIn } from "../../store/data_dir.ts";
import { stampOf } from "../../system/files.ts";
import { commentText, diffText, type ShownComment } from "./diff_text.ts";
import { fetchText } from "../fetch_text.ts";
import type { FoundThread } from "../find_thread.ts";
import { paint } from "./screen.ts";

function headText({ machine, thread: { subject, project, thread_id, resolved_at } }: FoundThread): string {
  const about = [
    onMachine(machine, oneLine(project.name, 80)),
    thread_id,
    resolved_at && "resolved",
  ];
  return `${paint("bold", subject)}\n${paint("dim", about.filter(Boolean).join(" · "))}`;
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

async function attachmentText(
  dir: string,
  { thread, machine }: FoundThread,
  { body, attachments }: Message,
  file: Attachment,
): Promise<string> {
  const read = async (): Promise<ReturnType<typeof diffIn>> =>
    diffIn(file, await fetchText(dir, file, machine));
  const { files, problem } = isDiff(file) && file.size
    ? await read().catch((error) => ({ files: undefined, problem: messageOf(error) }))
    : {};
  const comments = commentsOn(thread, file);
  const stored = pathIn(dir, "blobs", file.sha256);
  // A diff that is kept in pieces has no file of its own.
  const place = machine ? ` on ${machine}` : stampOf(stored) ? ` ${stored}` : "";
  return [
    paint("dim", `Attached: ${pathText(pathOf(file))} (${sizeText(file.size)})${place}`),
    problem && paint("yellow", problem),
    // A reply shows its own comments with their lines.
    ...files
      ? [`\n${diffText(readGuide(guidedDiff(attachments) === file ? body : "", files).chapters, comments)}`]
      : comments.filter(({ isSent }) => !isSent).map((each) => commentText(each.path ?? pathOf(file), each)),
  ].filter(Boolean).join("\n");
}

/** The unsent comments on snapshots, which no message has. A reply shows those that were sent. */
function unsentOnSnapshots({ messages, draft }: Thread): string {
  const attached = messages.filter(isAgentMessage).flatMap(({ attachments }) => attachments);
  const lines = (draft.comments ?? []).filter((each) => !attached.some((file) => isOn(each, file)))
    .map((each) => commentText(each.path ?? DIFF_NAME, { ...each, isSent: false }));
  return lines.length ? [paint("dim", "── On its changes"), ...lines].join("\n") : "";
}

function resumeText({ machine }: FoundThread, command: string): string {
  return `To resume it${machine ? ` on ${machine}` : ""}: ${command}`;
}

async function messageText(dir: string, found: FoundThread, message: Message): Promise<string> {
  const from = isAgentMessage(message)
    ? [message.author.name, message.author.branch].filter(Boolean).join(" on ")
    : isTyped(message)
    ? "You, in its terminal"
    : "You";
  const ending = isAgentMessage(message) && message.turn && turnText(message.turn);
  const [deliveries, attachments] = isReply(message) ? [message.deliveries, []] : [[], message.attachments];
  return [
    paint("dim", `── ${oneLine(from, 100)}, ${new Date(message.created_at).toLocaleString()}`),
    ...splitMessage(message).map((part) =>
      typeof part === "string" ? paint(null, trimNewlines(part)) : questionText(part)
    ),
    ending && paint("red", ending),
    (await Promise.all(attachments.map((file) => attachmentText(dir, found, message, file)))).join("\n"),
    ...deliveries.map((each) =>
      NEEDS_TAKE_OVER.includes(each.status)
        ? paint(
          "yellow",
          `${deliveryText(each)}\n${takeOverLine(message.thread_id)}${
            each.resume ? `\n${resumeText(found, each.resume)}` : ""
          }`,
        )
        : paint("dim", deliveryText(each))
    ),
  ].filter(Boolean).join("\n\n");
}

export async function threadText(
  dir: string,
  found: FoundThread,
  messages = found.thread.messages,
): Promise<string> {
  const texts = [headText(found)];
  const { turns, resume } = found.thread;
  const later = turns.filter(({ seq }) => seq > (messages[0]?.seq ?? Infinity));
  for (const message of [...messages, ...later].sort((a, b) => a.seq - b.seq)) {
    texts.push(await messageText(dir, found, message));
  }
  texts.push(unsentOnSnapshots(found.thread));
  if (resume) texts.push(paint("dim", resumeText(found, resume)));
  return texts.filter(Boolean).join("\n\n");
}
