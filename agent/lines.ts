/** Reads JSON-RPC messages, one a line, and never holds one that is over the limit. */
import { LIMITS } from "../core/limits.ts";

export type RequestId = string | number;

/** A line over the limit, of which only the id is kept, where that could be found. */
export interface TooLong {
  id: RequestId | null;
}

/** How much of such a line's start and end is searched for its id. Clients write that before or after the params. */
const EDGE = 500;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\\p{Cc}]*")`;
const SHORT_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${SHORT_FIELD}\s*,\s*)*${ID}`, "u");
const ID_AT_END = new RegExp(String.raw`${ID}(?:\s*,\s*${SHORT_FIELD})*\s*\}\s*$`, "u");

function idIn(pattern: RegExp, text: string): RequestId | null {
  const id = pattern.exec(text)?.[1];
  return id === undefined ? null : id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

export async function* linesOf(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
): AsyncGenerator<string | TooLong> {
  const decoder = new TextDecoder();
  let line = "";
  /** Set once the line is over the limit. `line` is then only its end so far. */
  let excess: "refused" | "id_to_come" | undefined;
  for await (const chunk of stream) {
    const pieces = decoder.decode(chunk, { stream: true }).split("\n");
    for (const [i, piece] of pieces.entries()) {
      line += piece;
      if (!excess && line.length > LIMITS.requestBytes) {
        const start = line.slice(0, EDGE);
        const id = idIn(ID_AT_START, start);
        excess = id === null && start.trimStart().startsWith("{") ? "id_to_come" : "refused";
        if (excess === "refused") yield { id };
      }
      if (excess) line = line.slice(-EDGE);
      if (i === pieces.length - 1) break;
      if (excess === "id_to_come") yield { id: idIn(ID_AT_END, line) };
      else if (!excess && line.trim()) yield line;
      [line, excess] = ["", undefined];
    }
  }
  if (!excess && line.trim()) yield line;
}
