/** Puts a marker where each source line starts, when the environment has `numbered`. Comments and quotes go by these. */
import type { MarkdownIt, StateCore, StateInline, Token } from "markdown-it";

export function lineMarker(line: number): string {
  return `<button type="button" class="line-number" tabindex="-1" data-line="${line}" aria-label="Comment on line ${line}"></button>`;
}

/** For each text that is being parsed: its next newline, and how many came before that. */
const progress = new WeakMap<StateInline, { next: number; passed: number }>();

/** Runs before every other inline rule, so it also sees a newline that a code span or a link has taken. */
function noteLine(state: StateInline, silent: boolean): false {
  if (silent || !state.env?.numbered) return false;
  const at = progress.get(state) ?? { next: state.src.indexOf("\n"), passed: 0 };
  progress.set(state, at);
  const before = at.passed;
  for (; at.next >= 0 && at.next < state.pos; at.passed++) at.next = state.src.indexOf("\n", at.next + 1);
  if (at.passed > before) state.push("line_marker", "", 0).meta = { offset: at.passed };
  return false;
}

/** A table's cells do not know their line, so each row's first cell takes the row's. */
function number({ tokens, env, Token }: StateCore): void {
  if (!env?.numbered) return;
  let row: Token["map"] = null;
  for (const token of tokens) {
    if (token.type === "tr_open") row = token.map;
    if (token.type !== "inline") continue;
    const first = (token.map ?? row)?.[0];
    row = null;
    if (first === undefined) continue;
    token.children?.unshift(Object.assign(new Token("line_marker", "", 0), { meta: { offset: 0 } }));
    for (const child of token.children ?? []) {
      if (child.type === "line_marker") child.content = lineMarker(first + 1 + Number(child.meta?.offset));
    }
  }
}

export function lineNumbers(md: MarkdownIt): void {
  md.inline.ruler.before("text", "note_line", noteLine);
  md.core.ruler.push("number_lines", number);
  md.renderer.rules.line_marker = (tokens, i) => tokens[i]?.content ?? "";
}
