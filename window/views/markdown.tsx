/** An agent's Markdown. markdown-it escapes all HTML, and the rules here add none of the agent's. */
import { computed, useSignal } from "@preact/signals";
import MarkdownIt from "markdown-it";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { copy } from "../state/overlays.ts";
import { highlight } from "./highlight.ts";
import { Button } from "./parts.tsx";

/** More than this shows only when asked for, so that one huge message cannot stall the window. */
const SHOWN_AT_FIRST = 50_000;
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

rules.link_open = (tokens, i) => anchor(`${tokens[i]?.attrGet("href") ?? ""}`);
// A remote image would tell its host that the message was read.
rules.image = (tokens, i) =>
  `${anchor(`${tokens[i]?.attrGet("src") ?? ""}`)}[image: ${
    escapeHtml(tokens[i]?.content || "untitled")
  }]</a>`;
// The thread's subject is the heading above every message.
rules.heading_open = (tokens, i) => `<h3 class="${tokens[i]?.tag}">`;
rules.heading_close = () => "</h3>";
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
// The CSP allows no style attribute.
rules.th_open = rules.td_open = (tokens, i) =>
  `<${tokens[i]?.tag} class="${`${tokens[i]?.attrGet("style") ?? ""}`.split(":")[1] ?? ""}">`;
rules.fence = rules.code_block = (tokens, i) => {
  const { content = "", info = "" } = tokens[i] ?? {};
  const code = highlight(content, info.trim().split(/\s/)[0] ?? "") || escapeHtml(content);
  return `<div class="code"><pre tabindex="0"><code>${code}</code></pre><button type="button" class="button copy">Copy</button></div>`;
};

function copyCode({ target }: MouseEvent): void {
  if (target instanceof Element && target.matches(".copy")) {
    void copy(target.previousElementSibling?.textContent ?? "");
  }
}

export function Markdown({ text, inline }: { text: string; inline?: boolean }): VNode {
  const whole = useSignal(false);
  const shown = whole.value ? text : text.slice(0, SHOWN_AT_FIRST);
  const html = useMemo(
    () => computed(() => ({ __html: inline ? md.renderInline(shown) : md.render(shown) })),
    [shown, inline],
  );
  const Tag = inline ? "span" : "div";
  return (
    <>
      <Tag class="markdown" dir="auto" onClick={copyCode} dangerouslySetInnerHTML={html.value} />
      {shown.length < text.length && <Button label="Show the rest" run={() => whole.value = true} />}
    </>
  );
}
