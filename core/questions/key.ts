import type { QuestionKind } from "../wire.ts";

/** Text without emphasis, extra white space, closing punctuation or letter case. */
export function normalText(text: string): string {
  return text
    .replace(/[*_`]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    // The lookbehind keeps a long run of punctuation from being scanned once per character.
    .replace(/(?<![.!?:;,])[.!?:;,]+$/, "")
    .toLowerCase();
}

/** `q-` and the 32-bit FNV-1a hash of the kind and the normal prompt. Libraries hash UTF-8, and this hashes UTF-16. */
export function questionKey(kind: QuestionKind, prompt: string): string {
  const text = `${kind}\n${normalText(prompt)}`;
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `q-${(hash >>> 0).toString(16).padStart(8, "0")}`;
}
