import { signal } from "@preact/signals";
import type { HLJSApi } from "highlight.js";

/** Longer code stays plain, since some grammars take more than linear time. That of diffs does not. */
const MOST_CHARACTERS = 30_000;

const highlighter = signal<HLJSApi | null>(null);
let loading: Promise<unknown> | undefined;

/** Code as highlighted HTML, or "" while it stays plain. The highlighter loads at first use, and the caller redraws. */
export function highlight(code: string, language: string): string {
  if (!language || (code.length > MOST_CHARACTERS && language !== "diff")) return "";
  loading ??= import("highlight.js/lib/common").then(
    (module) => highlighter.value = module.default,
    () => loading = undefined,
  );
  const hljs = highlighter.value;
  return hljs?.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : "";
}
