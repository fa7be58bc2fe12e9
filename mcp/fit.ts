/** Keeps a result under its host's limit. A host would cut it without a word, and a cut reply is not delivered. */
import { cut } from "../core/text.ts";
import { type Outcome, type ResultLimit, success } from "../core/tools/call.ts";

const LEAST_ROOM = 100;
const SHRINK = 0.85;

function fits(outcome: Outcome, { bytes, lines = Infinity }: ResultLimit): boolean {
  const { content: [first], structuredContent } = success(outcome);
  const text = first?.type === "text" ? first.text : "";
  const size = (each: string): number => new TextEncoder().encode(each).length;
  return text.length <= bytes && Math.max(size(text), size(JSON.stringify(structuredContent))) <= bytes &&
    text.split("\n").length <= lines;
}

/**
 * The fullest outcome that fits. `build` is told how many characters it may spend on what varies in length, and is
 * first told Infinity. It may run several times, so it changes nothing.
 */
export function fit<Built extends Outcome>(
  limit: ResultLimit | undefined,
  build: (room: number) => Built,
): Built {
  let built = build(Infinity);
  for (let room = limit?.bytes ?? 0; limit && room >= LEAST_ROOM && !fits(built, limit); room *= SHRINK) {
    built = build(Math.floor(room));
  }
  return built;
}

/** The start of a text that fits in `room`. It ends with a whole line, unless that would waste half of it. */
export function pageOf(text: string, room: number): string {
  if (text.length <= room) return text;
  const lineEnd = text.lastIndexOf("\n", room - 1) + 1;
  return lineEnd > room / 2 ? text.slice(0, lineEnd) : cut(text, room) || text.slice(0, room);
}

/** What an agent is told of a message that it has only a page of. */
export function readOnText(message_id: string, offset: number): string {
  return `${message_id} is too long to give whole. Before you act on it, read on: call read_thread ${
    JSON.stringify({ message_id, offset })
  }.`;
}
