/** The result of a wait that found replies. */
import { isImage } from "../../core/attachments.ts";
import { count } from "../../core/text.ts";
import { total } from "../../core/thread/state.ts";
import type { Outcome } from "../../core/tools/call.ts";
import type { Agent, Attachment, Question } from "../../core/wire.ts";
import type { Delivery } from "../../inbox/delivery/delivery.ts";
import { handOver, handOverPage, isRepeat } from "../../inbox/delivery/hand_over.ts";
import { partOf, shareOf } from "../../inbox/delivery/part.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { attachedBytes } from "../../inbox/threads/attachments.ts";
import { threadOf } from "../../inbox/threads/find.ts";
import { questionsIn } from "../../inbox/threads/views.ts";
import { LIMITS } from "../../core/limits.ts";
import { fit, pageOf, readOnText } from "../fit.ts";
import { briefQuestion, type Context, type Served, waitCall } from "../tool.ts";

/** Larger images are left to their path in the text, since a host refuses or cuts a large result. */
const IMAGE_BUDGET = 1024 * 1024;

/** One reply, as its addressee gets it. */
interface Part {
  delivery: Delivery;
  fields: {
    message_id: string;
    thread_id: string;
    reply_to: string;
    body: string;
    created_at: string;
    repeat: boolean;
  };
  attachments: Attachment[];
  /** Whether the text is that of the whole Send, which is what `read_thread` gives pages of. */
  isWholeSend: boolean;
  hasSkip: boolean;
}

function readPart(inbox: Inbox, delivery: Delivery): Part {
  const { id, threadId } = delivery.reply;
  const { at, record } = inbox.history.read(delivery.reply);
  const body = partOf(inbox, delivery);
  const fields = {
    message_id: id,
    thread_id: threadId,
    reply_to: record.reply_to,
    body,
    created_at: at,
    repeat: isRepeat(inbox, delivery),
  };
  const { attachments } = shareOf(record, delivery.facts);
  const hasSkip = record.answers.some(({ answer }) => answer.skipped);
  return { delivery, fields, attachments, isWholeSend: body === record.body, hasSkip };
}

/** The first parts that fit in `room` together, and at least one. */
function firstParts(parts: Iterable<Part>, room: number): Part[] {
  const first: Part[] = [];
  for (const part of parts) {
    room -= part.fields.body.length;
    if (first.length && room < 0) break;
    first.push(part);
  }
  return first;
}

function imagesOf(inbox: Inbox, attachments: Attachment[]): Outcome["images"] {
  let left = IMAGE_BUDGET;
  return attachments.filter(isImage).flatMap((image) => {
    const bytes = image.size <= left && attachedBytes(inbox, image);
    if (!bytes) return [];
    left -= image.size;
    return { type: "image", data: bytes.toBase64(), mimeType: image.media_type } as const;
  });
}

/** The addressee's questions in the messages that these parts answer or were written to. */
function questionsOf(inbox: Inbox, parts: Part[]): Question[] {
  const ids = parts.flatMap(({ delivery: { facts, reply }, fields }) => {
    const target = inbox.index.post(fields.reply_to);
    const isOwn = target?.kind === "message" &&
      (reply.deliveries.length === 1 || target.session === facts.addressee);
    return isOwn ? [...facts.answers, target.id] : facts.answers;
  });
  return questionsIn(inbox, ids);
}

function heading({ delivery: { facts }, fields }: Part, { session }: Agent): string {
  const notes = [
    facts.addressee !== session && "first meant for a session that has gone",
    fields.repeat && "you may have had it before",
  ].filter(Boolean);
  return `--- ${fields.message_id}, in thread ${fields.thread_id}${
    notes.length ? ` (${notes.join("; ")})` : ""
  }`;
}

/** What to do with the replies in a result. `left` is how many more did not fit. */
function adviceOn(parts: Part[], left: number): string[] {
  const repeats = parts.filter(({ fields }) => fields.repeat).length;
  const queued = parts.some(({ delivery }) => delivery.state === "queued");
  if (left) {
    return [
      `The person sent ${count(left, "more message")} after this. Call wait_for_reply again before you act.`,
    ];
  }
  return [
    repeats === parts.length
      ? "You may have had this before: follow it, but do not do anything twice."
      : parts.length === 1
      ? "Act on this reply."
      : "Act on these replies together.",
    parts.length > 1 ? "Where they disagree, the newest decides." : "",
    parts.some(({ hasSkip }) => hasSkip) ? "A skip is not approval." : "",
    queued ? "A copy is queued as a user message; do not act on it twice." : "",
  ];
}

function outcomeOf(
  { inbox, way }: Context,
  agent: Agent,
  { parts, found, given }: { parts: Part[]; found: number; given: number },
  room: number,
): Outcome & { whole: Part[] } {
  const shown = firstParts(parts, room);
  const [first, last] = [shown[0]!, shown.at(-1)!];
  const { message_id, thread_id, body: wholeBody } = first.fields;
  const body = pageOf(wholeBody, room);
  const offset = body.length < wholeBody.length ? (first.isWholeSend ? body.length : 0) : undefined;
  const [reply, ...later] = [{ ...first.fields, body }, ...shown.slice(1).map(({ fields }) => fields)];
  // A direct caller confirms with the newest reply's own seq. For a shim, a cursor never goes back.
  const cursor = Math.max(last.delivery.reply.seq, way.kind === "direct" ? 0 : given);
  const open = total(threadOf(inbox, first.delivery.reply).answerable);
  const next = offset !== undefined
    ? [
      readOnText(message_id, offset),
      found > 1 ? "Then call wait_for_reply again, for what the person sent after it." : "",
    ]
    : [
      ...adviceOn(shown, found - shown.length),
      open ? `Still open: ${count(open, "question")}; to wait on, call ${waitCall(thread_id, cursor)}.` : "",
      way.kind === "direct"
        ? `Pass cursor ${cursor} to your next wait, which confirms that you have this.`
        : "",
      `To answer, call send_message with reply_to "${last.fields.message_id}". When the matter is done, call resolve_message.`,
    ];
  return {
    data: {
      status: "replied",
      thread_id,
      cursor,
      ...(offset !== undefined && { more: { message_id, offset } }),
      reply,
      later,
      // The questions repeat what the text says, so they are the first thing left out when room is short.
      questions: room === Infinity ? questionsOf(inbox, shown).map(briefQuestion) : [],
    },
    text: [
      `The person replied in thread ${thread_id} (${message_id}, cursor ${cursor})${
        later.length ? `, and ${count(later.length, "time")} since` : ""
      }.`,
      ...[reply, ...later].map((each, i) => `${heading(shown[i]!, agent)}\n${each.body}`),
    ],
    next: next.filter(Boolean).join(" "),
    whole: offset === undefined ? shown : [],
  };
}

/** Gives the deliveries to the caller, as many as its host takes. `cursor` is the one that it passed. */
export function replied(context: Context, agent: Agent, deliveries: Delivery[], cursor = 0): Served {
  const { inbox, way, shim } = context;
  const parts = firstParts(deliveries.values().map((each) => readPart(inbox, each)), LIMITS.textBytes);
  const { whole, ...outcome } = fit(
    shim?.limit,
    (room) => outcomeOf(context, agent, { parts, found: deliveries.length, given: cursor }, room),
  );
  const own = (some: Part[]): Delivery[] =>
    some.map(({ delivery }) => delivery).filter(({ session }) => session === agent.session);
  if (!whole.length) handOverPage(inbox, own(parts.slice(0, 1)));
  const images = imagesOf(
    inbox,
    (whole.length ? whole : parts.slice(0, 1)).flatMap(({ attachments }) => attachments),
  );
  return { ...outcome, images, handed: handOver(inbox, way, own(whole)) };
}
