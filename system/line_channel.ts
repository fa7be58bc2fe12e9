/** Lines of text, both ways, on a TCP connection. */
import { LIMITS } from "../core/limits.ts";
import { type Channel, streamChannel } from "../core/rpc/channel.ts";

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

export function lineChannel(connection: Deno.TcpConn): Channel {
  // Without this, a message that follows one with no answer waits 40 ms for an acknowledgement.
  connection.setNoDelay(true);
  return streamChannel(connection, LIMITS.ownLineBytes);
}
