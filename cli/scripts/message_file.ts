import { messageOf } from "../../core/errors.ts";
import { LIMITS, mebibytes, tooLarge } from "../../core/limits.ts";
import { say } from "../command.ts";

function nameOf(file: string): string {
  return file === "-" ? "The input" : file;
}

/** The text of a file, or with `-` of stdin. */
export async function readText(file: string): Promise<string> {
  const source = nameOf(file);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === "-" ? Deno.stdin : await Deno.open(file)).readable) {
      chunks.push(chunk);
      if ((size += chunk.length) > LIMITS.textBytes) break;
    }
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error).split(" (os error")[0]}.`);
  }
  if (size > LIMITS.textBytes) throw tooLarge(source, mebibytes(LIMITS.textBytes), "Shorten it.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks).bytes());
  } catch {
    throw new Error(`${source} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function readMessage(file: string): Promise<string> {
  if (file === "-" && Deno.stdin.isTerminal()) say("Type the message in Markdown, then press Ctrl+D.");
  const text = await readText(file);
  if (!text.trim()) throw new Error(`${nameOf(file)} is empty, so there is nothing to send.`);
  return text;
}
