let writer: WritableStreamDefaultWriter<Uint8Array> | undefined;

/** Resolves once the text is written, and with false when nobody reads any more. `console.log` would hide that. */
export function writeStdout(text: string): Promise<boolean> {
  writer ??= Deno.stdout.writable.getWriter();
  return writer.write(new TextEncoder().encode(text)).then(() => true, () => false);
}
