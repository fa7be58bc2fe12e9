let writer: WritableStreamDefaultWriter<Uint8Array> | undefined;

/** Resolves once it is written, and with false when nobody reads any more. `console.log` would hide that. */
export function writeStdout(data: string | Uint8Array): Promise<boolean> {
  writer ??= Deno.stdout.writable.getWriter();
  return writer.write(typeof data === "string" ? new TextEncoder().encode(data) : data).then(
    () => true,
    () => false,
  );
}
