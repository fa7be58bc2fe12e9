/** Lines on a stream. Adapters run this inside their hosts, so `lineSplitter` uses no global that a host may lack. */

/** How many characters are kept of the start and of the end of a line that is over the limit. */
const EDGE = 500;

export interface LineHandlers {
  message(line: string): void;
  /** Told of the start of a line whenever more of it has come, and its end has not. */
  growing?(start: string): void;
  /** Called as soon as a line passes the limit, since it may never end. */
  tooLong(start: string, end: Promise<string>, limit: number): void;
  /** `rest` is what came after the last newline. */
  closed(rest: string): void;
}

/** One end of an open connection. */
export interface Channel {
  /** Resolves with whether the line was written. It never rejects. */
  send(line: string): Promise<boolean>;
  close(): void;
  listen(handlers: LineHandlers): void;
}

/** Takes text in pieces of any size, and never holds much more than `limit` characters of it. */
export function lineSplitter(
  limit: number,
  handlers: LineHandlers,
): { data(text: string): void; closed(): void } {
  let line = "";
  /** Set while a line that is over the limit goes by. `line` is then only its end so far. */
  let giveEnd: ((end: string) => void) | undefined;
  return {
    data(text) {
      const pieces = text.split("\n");
      for (const [i, piece] of pieces.entries()) {
        line += piece;
        if (!giveEnd && line.length > limit) {
          handlers.tooLong(line.slice(0, EDGE), new Promise((resolve) => giveEnd = resolve), limit);
        }
        if (giveEnd) line = line.slice(-EDGE);
        if (i === pieces.length - 1) break;
        if (giveEnd) giveEnd(line);
        else handlers.message(line);
        [line, giveEnd] = ["", undefined];
      }
      if (line && !giveEnd) handlers.growing?.(line);
    },
    closed: () => handlers.closed(giveEnd ? "" : line),
  };
}

export interface Streams {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
}

/** `close` ends what this side writes, and the channel has closed once the other side has done so too. */
export function streamChannel({ readable, writable }: Streams, limit: number): Channel {
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  // A stream fails only when the other side has gone, and `closed` reports that.
  const ignore = (): void => {};
  return {
    send: (line) => writer.write(encoder.encode(`${line}\n`)).then(() => true, () => false),
    close: () => void writer.close().catch(ignore),
    async listen(handlers) {
      const lines = lineSplitter(limit, handlers);
      for (let chunk; (chunk = (await reader.read().catch(ignore))?.value);) {
        lines.data(decoder.decode(chunk, { stream: true }));
      }
      lines.closed();
    },
  };
}
