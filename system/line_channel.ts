/** Lines of text, both ways, on a TCP connection. */
import type { Channel } from "../core/connection.ts";

const encoder = new TextEncoder();

/** The first bytes that the other end sends, as text. It is shorter if that closes, fails, or takes over `timeout` ms. */
export async function readGreeting(
  connection: Deno.TcpConn,
  length: number,
  timeout: number,
): Promise<string> {
  const bytes = new Uint8Array(length);
  let done = 0;
  async function read(): Promise<void> {
    for (let more; done < length && (more = await connection.read(bytes.subarray(done)));) done += more;
  }
  const late = Promise.withResolvers<void>();
  const timer = setTimeout(late.resolve, timeout);
  await Promise.race([Promise.allSettled([read()]), late.promise]);
  clearTimeout(timer);
  return new TextDecoder().decode(bytes.subarray(0, done));
}

async function readLines(connection: Deno.TcpConn, handle: (line: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let line = "";
  // To its users, a connection that breaks is one that has closed.
  for (let size; (size = await connection.read(buffer).catch(() => null));) {
    const [first, ...more] = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
    line += first;
    for (const next of more) {
      handle(line);
      line = next;
    }
  }
}

export function lineChannel(connection: Deno.TcpConn): Channel {
  // Without this, a message that follows one with no answer waits 40 ms for an acknowledgement.
  connection.setNoDelay(true);
  const writer = connection.writable.getWriter();
  // A write fails only when the connection has ended, and `closed` says that.
  const ignore = (): void => {};
  return {
    send: (text) => void writer.write(encoder.encode(`${text}\n`)).catch(ignore),
    close: () => void writer.close().catch(ignore),
    listen: ({ message, closed }) =>
      void readLines(connection, message).finally(() => {
        writer.abort().catch(ignore);
        closed();
      }),
  };
}
