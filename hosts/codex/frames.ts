/** A WebSocket client's framing, for a pipe. Deno's own client needs a socket, and `ws` cannot be bundled as a browser's. */
import { Buffer } from "node:buffer";

export const OPCODES = { text: 1, close: 8, ping: 9, pong: 10 } as const;
const FINAL = 0x80;
const MASKED = 0x80;

export function handshake(): Buffer {
  const key = crypto.getRandomValues(new Uint8Array(16)).toBase64();
  return Buffer.from(
    "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
      `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${key}\r\n\r\n`,
  );
}

/** The mask is all zeros, since no proxy reads this pipe. */
export function frame(opcode: number, payload: Buffer): Buffer {
  const { length } = payload;
  const extra = length < 126 ? 0 : length < 65_536 ? 2 : 8;
  const head = Buffer.alloc(2 + extra + 4);
  head.set([FINAL | opcode, MASKED | (extra === 0 ? length : extra === 2 ? 126 : 127)]);
  if (extra === 2) head.writeUInt16BE(length, 2);
  if (extra === 8) head.writeBigUInt64BE(BigInt(length), 2);
  return Buffer.concat([head, payload]);
}

/** Where the first frame's payload lies, once all of it has come. */
function payloadIn(bytes: Buffer): { start: number; end: number } | undefined {
  const short = (bytes[1] ?? 0) & ~MASKED;
  const start = short === 127 ? 10 : short === 126 ? 4 : 2;
  if (bytes.length < start) return undefined;
  const length = start === 10
    ? Number(bytes.readBigUInt64BE(2))
    : start === 4
    ? bytes.readUInt16BE(2)
    : short;
  return bytes.length < start + length ? undefined : { start, end: start + length };
}

/** Yields "open" once the server has taken the handshake, and then each whole message with its opcode. */
export async function* messagesOf(
  stream: ReadableStream<Uint8Array>,
): AsyncGenerator<"open" | [number, Buffer]> {
  let bytes = Buffer.alloc(0);
  let isOpen = false;
  const parts: Buffer[] = [];
  for await (const chunk of stream) {
    bytes = Buffer.concat([bytes, chunk]);
    if (!isOpen) {
      const end = bytes.indexOf("\r\n\r\n");
      if (end < 0) continue;
      if (!bytes.toString("latin1", 0, end).startsWith("HTTP/1.1 101")) {
        throw new Error("It is no WebSocket.");
      }
      bytes = bytes.subarray(end + 4);
      isOpen = true;
      yield "open";
    }
    for (let at = payloadIn(bytes); at; at = payloadIn(bytes)) {
      const [first, payload] = [bytes[0]!, bytes.subarray(at.start, at.end)];
      const opcode = first & 0x0f;
      bytes = bytes.subarray(at.end);
      if (opcode >= OPCODES.close) yield [opcode, payload];
      else if (first & FINAL) yield [OPCODES.text, Buffer.concat([...parts.splice(0), payload])];
      else parts.push(payload);
    }
  }
}
