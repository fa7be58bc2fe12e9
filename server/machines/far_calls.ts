/** Calls to another machine. Each answer is bounded in size and time, and checked before anything else sees it. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import * as z from "zod";
import { type AnswerTo, pathOf } from "../../core/client.ts";
import { ERROR_CODES, InboxError } from "../../core/errors.ts";
import { EVENTS } from "../../core/events.ts";
import { LIMITS, mebibytes } from "../../core/limits.ts";
import { PART } from "../../core/machines/frames.ts";
import type { NearEnd } from "../../core/machines/near_end.ts";
import { type RouteName, ROUTES } from "../../core/routes.ts";
import { start } from "../../core/sessions/starts.ts";
import { oneLine } from "../../core/text.ts";
import { id, sentence, short, whole } from "../../core/values.ts";
import { answer, draft } from "../../core/wire.ts";

/** In milliseconds. The window gives up on a call after 30 s. */
const TIMEOUTS = { json: 25_000, file: 600_000 };
/** Bytes of events that are read in a millisecond, so that a flood of them leaves time for everything else. */
const EVENT_PACE = 1_000;

/** Objects and lists in one answer. Each takes the server some thirty times the memory of its two brackets. */
const MOST_BRACKETS = 1_000_000;

/** A refusal for want of a key is left out: the window would take it for its own, and sign out. */
const refusal = z.object({
  error: sentence,
  code: z.enum(ERROR_CODES.filter((code) => code !== "unauthorized")),
  field: short.optional(),
  limit: short.optional(),
  serverSession: id.optional(),
  current_revision: whole.optional(),
  current_answer: answer.nullish(),
  current_draft: draft.optional(),
  start: start.optional(),
}).refine(({ code, current_draft }) => code !== "draft_revision_conflict" || current_draft);

export interface FarCall {
  /** Bytes of the answer. */
  most?: number;
  /** In milliseconds. */
  timeout?: number;
  body?: Uint8Array;
  signal?: AbortSignal;
}

function badAnswer(why: string): InboxError {
  return new InboxError("bad_answer", `That machine's answer was refused: ${why}.`);
}

/** How many objects and lists a JSON text opens. Brackets within its strings cost nothing, and do not count. */
function bracketsIn(json: string): number {
  let brackets = 0;
  for (let i = 0, inString = false; i < json.length; i++) {
    const character = json[i];
    if (character === '"') inString = !inString;
    else if (character === "\\") i++;
    else if (!inString && (character === "[" || character === "{")) brackets++;
  }
  return brackets;
}

function parseAnswer<T>(shape: z.ZodType<T>, text: string): T {
  if (bracketsIn(text) > MOST_BRACKETS) throw badAnswer("it has too many parts");
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw badAnswer("it is not JSON");
  }
  const { success, data, error } = shape.safeParse(json);
  if (success) return data;
  throw badAnswer(
    `its ${oneLine(error.issues[0]?.path.join(".") || "shape", 80)} is not what an Inbox sends`,
  );
}

/** The body of a success. A refusal is thrown. */
async function readWhole(
  end: NearEnd,
  path: string,
  { body, signal, most, timeout }: FarCall & { most: number; timeout: number },
): Promise<Buffer<ArrayBuffer>> {
  const late = AbortSignal.timeout(timeout);
  const parts: Uint8Array[] = [];
  let [status, size] = [0, 0];
  try {
    for await (const part of end.call(path, { body, signal: AbortSignal.any([late, signal ?? late]) })) {
      if ((size += part.bytes.length) > most) throw badAnswer(`it is over ${mebibytes(most)}`);
      // Only the last part is short, so that no answer goes on for long in crumbs.
      if ((parts.at(-1)?.length ?? PART) < PART) throw badAnswer("it does not end");
      status = part.status;
      parts.push(part.bytes);
    }
  } catch (error) {
    if (!late.aborted) throw error;
    throw new InboxError("machine_unreachable", `That machine did not answer in ${timeout / 1000} s.`);
  }
  const bytes = Buffer.concat(parts);
  if (status === 200) return bytes;
  throw InboxError.fromBody(parseAnswer(refusal, bytes.toString()));
}

export async function readJson<T>(
  end: NearEnd,
  path: string,
  shape: z.ZodType<T>,
  call: FarCall = {},
): Promise<T> {
  const timeout = (call.body?.length ?? 0) > PART ? TIMEOUTS.file : TIMEOUTS.json;
  const bytes = await readWhole(end, path, { most: LIMITS.farAnswerBytes, timeout, ...call });
  return parseAnswer(shape, bytes.toString());
}

/** Reads one of that machine's routes, and checks the answer as the table says. */
export function askFar<Name extends RouteName & `GET ${string}`>(
  end: NearEnd,
  name: Name,
  { params = {}, query, ...call }: FarCall & { params?: object; query?: object } = {},
): Promise<AnswerTo<Name>> {
  return readJson(end, pathOf(name, params, query), ROUTES[name].answer as z.ZodType<AnswerTo<Name>>, call);
}

/** The window knows a file by its hash alone, so no machine may pass other bytes off under one. */
export async function readFile(
  end: NearEnd,
  sha256: string,
  signal: AbortSignal,
): Promise<Buffer<ArrayBuffer>> {
  const limits = { most: LIMITS.attachmentBytes, timeout: TIMEOUTS.file };
  const bytes = await readWhole(end, `blobs/${encodeURIComponent(sha256)}`, { signal, ...limits });
  if (createHash("sha256").update(bytes).digest("hex") === sha256) return bytes;
  throw badAnswer("it is not the file that was asked for");
}

export type FarEvent = {
  [Name in keyof typeof EVENTS]: { event: Name; data: z.infer<(typeof EVENTS)[Name]> };
}[
  keyof typeof EVENTS
];

/** The events after a cursor, or from now on. Those of a later release are passed over. */
export async function* readEvents(
  end: NearEnd,
  cursor?: string,
  signal?: AbortSignal,
): AsyncGenerator<FarEvent> {
  const decoder = new TextDecoder();
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: PART,
    onEvent: (event) => parsed.push(event),
    onError() {
      throw badAnswer("its events are garbled");
    },
  });
  for await (
    const { status, bytes } of end.call(`events?${new URLSearchParams({ cursor: cursor ?? "" })}`, { signal })
  ) {
    if (status !== 200) throw badAnswer("it gives no events");
    parser.feed(decoder.decode(bytes, { stream: true }));
    for (const { event = "", data } of parsed.splice(0)) {
      if (!Object.hasOwn(EVENTS, event)) continue;
      yield { event, data: parseAnswer<object>(EVENTS[event as FarEvent["event"]], data) } as FarEvent;
    }
    await sleep(bytes.length / EVENT_PACE);
  }
}
