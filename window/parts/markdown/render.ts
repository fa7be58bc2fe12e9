/** An agent's Markdown as HTML. markdown-it escapes all HTML, and the rules here add none of the agent's. */
import { alert } from "@mdit/plugin-alert";
import { footnote } from "@mdit/plugin-footnote";
import { tasklist } from "@mdit/plugin-tasklist";
import { isPicture } from "../../../core/attachments.ts";
import type { Attachment } from "../../../core/wire.ts";
import { asMeant, type Env } from "./as_meant.ts";
import { lineMarker, lineNumbers } from "./line_numbers.ts";
import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

const MOST_TOKENS = 60_000;
/** A code block, with its highlighting and its button, counts as this many. */
const FENCE_COST = 120;
/** In characters. A longer cell of a table wraps. */
const LONGEST_UNBROKEN_CELL = 20;
const LINKABLE = /^(?:https?:\/\/|mailto:)/i;

export interface Options {
  /** The files that its images may name. Such an image has its file's id, and no source yet. */
  attachments: Attachment[];
  /** The links and footnotes that are defined elsewhere in its message. */
  definitions: string;
  inline?: boolean;
  /** With a marker for each source line. */
  numbered?: boolean;
}

const md = new MarkdownIt({ html: false, linkify: true, breaks: true })
  .use(cjkFriendly).use(tasklist).use(alert).use(footnote).use(asMeant).use(lineNumbers);
// `a^[2]` is no footnote on a code host.
md.disable("footnoteInline");
const { escapeHtml } = md.utils;
const { rules } = md.renderer;
// Every address is parsed, and the rules below decide what becomes a link.
md.validateLink = () => true;

function anchor(address: string): string {
  const safe = escapeHtml(address);
  return LINKABLE.test(address)
    ? `<a href="${safe}" target="_blank" rel="noopener noreferrer">`
    : `<a title="${safe}">`;
}

/** The source line of a block's first line of code. */
function firstLineOf({ type, map }: Token): number {
  return (map?.[0] ?? 0) + (type === "fence" ? 2 : 1);
}

// A few lines can spell more cells or blocks than a browser lays out in time. That stays as it was typed.
md.core.ruler.after("block", "too_many", (state) => {
  const cost = state.tokens.reduce((sum, { type }) => sum + (type === "fence" ? FENCE_COST : 1), 0);
  if (cost <= MOST_TOKENS) return;
  state.tokens = [
    Object.assign(new state.Token("code_block", "code", 0), { content: state.src, map: [0, 0] }),
  ];
});
md.core.ruler.after("block", "definitions", ({ src, env, tokens }) => {
  if (env?.definitions && src.includes("[")) md.block.parse(`${env.definitions}`, md, env, tokens);
});
rules.link_open = (tokens, i) => anchor(`${tokens[i]?.attrGet("href") ?? ""}`);
rules.image = (tokens, i, _options, env) => {
  const [address, alt] = [`${tokens[i]?.attrGet("src") ?? ""}`, escapeHtml(tokens[i]?.content || "untitled")];
  const file = (env as Env).attachments?.find(({ source }) =>
    source && md.normalizeLink(md.utils.unescapeAll(source)) === address
  );
  // A remote image would tell its host that the message was read.
  if (!file || !isPicture(file)) return `${anchor(address)}[image: ${alt}]</a>`;
  const id = `data-id="${escapeHtml(file.id)}"`;
  const image = `<img title="${alt}" ${id}>`;
  // The keyboard reaches a message's images in the list of its files, which a document does not have.
  return env?.numbered
    ? `<span class="figure"><button type="button" aria-label="Enlarge ${alt}" ${id}>${image}</button></span>`
    : image;
};
// The page's address names the open thread, so a footnote is no link.
rules.footnote_ref = (tokens, i) => `<sup>[${Number(tokens[i]?.meta?.id) + 1}]</sup>`;
rules.footnote_open = () => "<li>";
rules.footnote_anchor = () => "";
rules.alert_title = (tokens, i) =>
  `<p class="markdown-alert-title">${tokens[i]?.markup.replace(/./, (first) => first.toUpperCase())}</p>`;
// The thread's subject is the heading above every message.
rules.heading_open = (tokens, i) => `<h3 class="${tokens[i]?.tag}">`;
rules.heading_close = () => "</h3>";
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
// The CSP allows no style attribute.
rules.th_open = rules.td_open = (tokens, i) => {
  const alignment = `${tokens[i]?.attrGet("style") ?? ""}`.split(":")[1] ?? "";
  const isLong = (tokens[i + 1]?.content.length ?? 0) > LONGEST_UNBROKEN_CELL;
  return `<${tokens[i]?.tag} class="${alignment}${isLong ? " long" : ""}">`;
};
// The button's label comes from the style sheet, so that no selection holds it.
rules.fence = rules.code_block = (tokens, i, _options, env) => {
  const { content, info } = tokens[i]!;
  const first = firstLineOf(tokens[i]!);
  const numbers = env?.numbered &&
    `<span class="code-numbers">${
      content.trimEnd().split("\n").map((_, i) => lineMarker(first + i)).join("")
    }</span>`;
  const language = escapeHtml(info.trim().split(/\s/)[0] ?? "");
  const code = `<code data-language="${language}" data-first-line="${first}">${escapeHtml(content)}</code>`;
  return `<div class="code">${numbers || ""}<pre tabindex="0">${code}</pre>` +
    '<button type="button" class="button copy" aria-label="Copy"></button></div>';
};

export function renderMarkdown(text: string, { inline, ...env }: Options): string {
  // To markdown-it a bare carriage return ends a line, and to the file's reader it does not.
  const source = env.numbered ? text.replace(/\r(?!\n)/g, " ") : text;
  return inline ? md.renderInline(source, env) : md.render(source, env);
}

/** The whole of the code block that starts at a line. */
export function codeAt(text: string, firstLine: number): string | undefined {
  return md.parse(text, {}).find((token) => token.tag === "code" && firstLineOf(token) === firstLine)
    ?.content;
}

/** Each row of a table's body, with how many of its cells are drawn. */
export function tableRowsIn(text: string): { line: number; columns: number }[] {
  const rows: { line: number; columns: number }[] = [];
  let columns = 0;
  for (const { type, map } of md.parse(text, {})) {
    if (type === "thead_open") columns = 0;
    else if (type === "th_open") columns++;
    else if (type === "tbody_open" && map) {
      for (let line = map[0] + 1; line <= map[1]; line++) rows.push({ line, columns });
    }
  }
  return rows;
}
