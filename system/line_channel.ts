/** Lines of text, both ways, on a TCP connection. */
import { LIMITS } from "../core/limits.ts";
import { type Channel, streamChannel } from "../core/rpc/channel.ts";

/**
 * A connection begins with a greeting: the shim sends a line with a UUID, a mark and its proof, and the server one with its signature.
 * These are their lengths in bytes, and how many milliseconds each side waits for the other's. The mark says whether the shim is of
 * the server's version or of an earlier one, which is turned away. No release may change this, since every release has to read it.
 */
export const GREETING = {
  fromShim: 36 + 1 + 64 + 1,
  marks: { current: "!", outdated: " " },
  fromServer: 128 + 1,
  timeout: 2_000,
} as const;

/** The first bytes that the other end sends, as text. It is shorter if that closes, fails, or takes too long. */
export async function readGreeting(connection: Deno.TcpConn, length: number): Promise<string> {
  const bytes = new Uint8Array(length);
  let done = 0;
  async function read(): Promise<void> {
    for (let more; done < length && (more = await connection.read(bytes.subarray(done)));) done += more;
  }
  const late = Promise.withResolvers<void>();
  const timer = setTimeout(late.resolve, GREETING.timeout);
  await Promise.race([Promise.allSettled([read()]), late.promise]);
  clearTimeout(timer);
  return new TextDecoder().decode(bytes.subarray(0, done));
}

export function lineChannel(connection: Deno.TcpConn): Channel {
  // Without this, a message that follows one with no answer waits 40 ms for an acknowledgement.
  connection.setNoDelay(true);
  return streamChannel(connection, LIMITS.ownLineBytes);
}
