/** Rules for what agents write and CommonMark would change: paths, images with spaces, three HTML tags and front matter. */
import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";
import { imageAt } from "../../../core/attachments.ts";
import { pathSignsAt } from "../../../core/prose.ts";
import type { Attachment } from "../../../core/wire.ts";

export interface Env {
  attachments?: Attachment[];
  /** How many folds the text closes, how many are open, and whether a summary is. */
  folds?: { closers: number; open: number; inSummary?: boolean };
  [other: string | symbol]: unknown;
}

function pathSigns(state: StateInline, silent: boolean): boolean {
  const signs = pathSignsAt(state.src, state.pos);
  if (!signs || state.pos + signs.length > state.posMax) return false;
  if (!silent) state.pending += signs;
  state.pos += signs.length;
  return true;
}

/** An image whose file was attached, also where its address has spaces or backslashes. */
function attachedImage(state: StateInline, silent: boolean): boolean {
  const image = state.src[state.pos] === "!" ? imageAt(state.src, state.pos) : null;
  if (!image || !(state.env as Env).attachments?.some(({ source }) => source === image.source)) return false;
  if (!silent) {
    const token = state.push("image", "img", 0);
    token.attrSet("src", state.md.normalizeLink(state.md.utils.unescapeAll(image.source)));
    token.content = image.alt;
  }
  state.pos += image.length;
  return true;
}

const TAG = /<(br) ?\/?>|<(details)(?: openRow(?:="\w*")?)?>\s*|<(summary)>\s*|<(\/summary|\/details)>\s*/iy;

/** A fold opens only at the start of a line and only if it is closed, so that a mention of the tag hides nothing. */
function takesTag(name: string, { src, pos, env }: StateInline): boolean {
  const folds = (env as Env).folds;
  if (name === "br" || !folds) return name === "br";
  const before = src.slice(Math.max(0, pos - 40), pos);
  if (
    name === "details" && folds.closers > folds.open && /(?:^|\n|<\/?details>|<\/summary>) *$/i.test(before)
  ) {
    folds.open++;
  } else if (
    name === "summary" && folds.open && !folds.inSummary && /<\/summary>/i.test(src.slice(pos, pos + 2_000))
  ) {
    folds.inSummary = true;
  } else if (name === "/summary" && folds.inSummary) {
    folds.inSummary = false;
  } else if (name === "/details" && folds.open) {
    folds.open--;
    folds.closers--;
  } else return false;
  return true;
}

/** The browser's parser ends a paragraph at these tags, so they can stand wherever the agent put them. */
function safeTag(state: StateInline, silent: boolean): boolean {
  TAG.lastIndex = state.pos;
  const [whole, ...names] = !silent && TAG.exec(state.src) || [];
  const name = names.find(Boolean)?.toLowerCase();
  if (!whole || !name || !takesTag(name, state)) return false;
  state.push("html_inline", "", 0).content = /\sopen/i.test(whole) ? "<details open>" : `<${name}>`;
  state.pos += whole.length;
  return true;
}

const KEY = /^\w[\w-]*:(?: |$)/;

/** What stands between two rules at the very top, if each line of it could be YAML. */
function yamlAtTop(source: string): string | undefined {
  const yaml = /^---\n(.*?\n)---(?:\n|$)/s.exec(source)?.[1];
  const isYaml = yaml?.split("\n").every((line, i) =>
    KEY.test(line) || (i > 0 && /^(?:[ \t#-]|$)/.test(line))
  );
  return isYaml ? yaml : undefined;
}

/** YAML at the top shows as a table of its keys. */
function frontMatter(state: StateBlock, start: number): boolean {
  const yaml = start === 0 && state.level === 0 && !state.tokens.length && yamlAtTop(state.src);
  if (!yaml) return false;
  state.push("table_open", "table", 1);
  state.line = 1;
  for (const entry of yaml.trimEnd().split(/\n(?=\w[\w-]*:(?: |$))/m)) {
    const [colon, lines] = [entry.indexOf(":"), entry.split("\n").length];
    state.push("tr_open", "tr", 1).map = [state.line, state.line += lines];
    for (
      const [tag, text] of [["th", entry.slice(0, colon)], ["td", entry.slice(colon + 1).trim()]] as const
    ) {
      state.push(`${tag}_open`, tag, 1);
      Object.assign(state.push("inline", "", 0), { content: text, children: [] });
      state.push(`${tag}_close`, tag, -1);
    }
    state.push("tr_close", "tr", -1);
  }
  state.push("table_close", "table", -1);
  state.line = yaml.split("\n").length + 1;
  return true;
}

export function asMeant(md: MarkdownIt): void {
  md.inline.ruler.before("escape", "path_signs", pathSigns);
  md.inline.ruler.before("image", "attached_image", attachedImage);
  md.inline.ruler.before("autolink", "safe_tag", safeTag);
  md.block.ruler.before("table", "front_matter", frontMatter);
  md.core.ruler.before("inline", "count_folds", ({ tokens, env, inlineMode }) => {
    const prose = tokens.filter(({ type }) => type === "inline").map(({ content }) =>
      content.replace(/`[^`]*`/g, "")
    );
    if (!inlineMode) (env as Env).folds = { closers: prose.join().split(/<\/details>/i).length - 1, open: 0 };
  });
}
