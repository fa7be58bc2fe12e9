/** An agent's Markdown as HTML. markdown-it escapes all HTML, and the rules here add none of the agent's. */
import MarkdownIt from "markdown-it";
import { isImage } from "../../core/attachments.ts";
import type { Attachment } from "../../core/wire.ts";

const MOST_TOKENS = 20_000;
/** A code block, with its highlighting and its button, counts as this many. */
const FENCE_COST = 40;
const LINKABLE = /^(?:https?:\/\/|mailto:)/i;

const md = new MarkdownIt({ html: false, linkify: true, breaks: true });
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

// A few lines can spell more cells or blocks than a browser lays out in time. That stays as it was typed.
md.core.ruler.after("block", "too_many", (state) => {
  const cost = state.tokens.reduce((sum, { type }) => sum + (type === "fence" ? FENCE_COST : 1), 0);
  if (cost <= MOST_TOKENS) return;
  state.tokens = [Object.assign(new state.Token("code_block", "code", 0), { content: state.src })];
});
// A quote from a file names these.
md.core.ruler.push("lines", ({ tokens }) => {
  for (const token of tokens) {
    if (token.map) token.attrSet("data-lines", `${token.map[0] + 1} ${token.map[1]}`);
  }
});
rules.link_open = (tokens, i) => anchor(`${tokens[i]?.attrGet("href") ?? ""}`);
rules.image = (tokens, i, _options, env) => {
  const [address, alt] = [`${tokens[i]?.attrGet("src") ?? ""}`, escapeHtml(tokens[i]?.content || "untitled")];
  const files = (env?.files ?? []) as Attachment[];
  const file = files.find(({ source }) =>
    source && md.normalizeLink(md.utils.unescapeAll(source)) === address
  );
  // A remote image would tell its host that the message was read.
  return file && isImage(file)
    ? `<img title="${alt}" data-id="${escapeHtml(file.id)}">`
    : `${anchor(address)}[image: ${alt}]</a>`;
};
// The thread's subject is the heading above every message.
rules.heading_open = (tokens, i) =>
  `<h3 class="${tokens[i]?.tag}" data-lines="${tokens[i]?.attrGet("data-lines")}">`;
rules.heading_close = () => "</h3>";
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
// The CSP allows no style attribute.
rules.th_open = rules.td_open = (tokens, i) =>
  `<${tokens[i]?.tag} class="${`${tokens[i]?.attrGet("style") ?? ""}`.split(":")[1] ?? ""}">`;
rules.fence = rules.code_block = (tokens, i) => {
  const { content = "", info = "" } = tokens[i] ?? {};
  const code = `<code data-language="${escapeHtml(info.trim().split(/\s/)[0] ?? "")}">${
    escapeHtml(content)
  }</code>`;
  return `<div class="code" data-lines="${
    tokens[i]?.attrGet("data-lines")
  }"><pre tabindex="0">${code}</pre><button type="button" class="button copy">Copy</button></div>`;
};

/** `files` are those that its images may name. Such an image has its file's id, and no source yet. */
export function renderMarkdown(text: string, files: Attachment[], inline = false): string {
  return inline ? md.renderInline(text, { files }) : md.render(text, { files });
}
