/** Draws Markdown once. Images, colours and marks are added in place, so that none of them redraws the rest. */
import { effect, useSignal } from "@preact/signals";
import { type Context, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { definitionsIn } from "../../../core/attachments.ts";
import { cut, spelledOut } from "../../../core/text.ts";
import type { Attachment, Message } from "../../../core/wire.ts";
import { Found, markInside } from "../../basics/marks.tsx";
import { copy, dialog } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { viewed } from "../../state/place/viewed.ts";
import { SHOWN_AT_FIRST } from "../../state/threads/reading.ts";
import { highlight } from "../code/highlight.ts";
import { contentOf } from "../files/files.ts";
import { pictureOf, showIn } from "../files/pictures.ts";
import { drawDiagram } from "./diagram.ts";
import { codeAt, renderMarkdown } from "./render.ts";
import { watchTables } from "./tables.ts";

type Around = Pick<Message, "body" | "attachments">;

/** The message that a text is part of. Its files and its definitions hold for every part. */
export const MessageAround: Context<Around> = createContext<Around>({ body: "", attachments: [] });

const definitions = new WeakMap<Around, string>();

function definitionsOf(message: Around): string {
  if (!definitions.has(message)) definitions.set(message, definitionsIn(message.body).join("\n\n"));
  return definitions.get(message)!;
}

/** A block's code, with the part that "Show the rest" hides. */
function wholeCode(block: Element, text: string, isCut: boolean): string {
  const code = block.querySelector("code")!;
  return isCut && codeAt(text, Number(code.dataset.firstLine)) || code.textContent;
}

function onClick(event: MouseEvent, files: Attachment[], codeOf: (block: Element) => string): void {
  const { target } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.matches(".copy")) void copy(codeOf(target.parentElement!));
  const file = files.find(({ id }) => id === target.dataset.id);
  if (!file) return;
  // Looking closer at a choice is not picking it.
  event.preventDefault();
  // In the viewer the image would take the place of the document that shows it.
  if (target.closest(".figure")) dialog.value = pictureOf(file) ?? null;
  else viewed.value = file;
}

/** Returns the function that stops it. */
function showImages(root: HTMLElement, files: Attachment[]): () => void {
  const images = Map.groupBy(root.querySelectorAll("img"), ({ dataset }) => dataset.id);
  const stops = files.filter(({ id }) => images.has(id)).map((file) =>
    effect(() => {
      const [picture, { problem }] = [pictureOf(file), contentOf(file)];
      for (const image of images.get(file.id) ?? []) {
        if (picture) showIn(image, picture);
        image.alt = problem ? `${file.name}: ${problem}` : image.title;
      }
    })
  );
  return () => stops.forEach((stop) => stop());
}

/** Below this, a text is no Markdown and shows character for character. */
export const Literal: Context<boolean> = createContext(false);

interface Props {
  text: string;
  inline?: boolean;
  /** A file, which is drawn whole and with the numbers of its lines. */
  numbered?: boolean;
}

export function Markdown(props: Props): VNode {
  return useContext(Literal)
    ? <span class="as-typed">{spelledOut(props.text)}</span>
    : <Rendered {...props} />;
}

function Rendered({ text, inline, numbered }: Props): VNode {
  const [message, found] = [useContext(MessageAround), useContext(Found)];
  const files = message.attachments;
  const whole = useSignal(numbered || found !== null);
  const shown = whole.value ? text : cut(text, SHOWN_AT_FIRST);
  const html = useMemo(
    () =>
      renderMarkdown(shown, { attachments: files, definitions: definitionsOf(message), inline, numbered }),
    [shown, inline, files],
  );
  const codeOf = (block: Element): string => wholeCode(block, text, shown.length < text.length);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = root.current!;
    if (found) markInside(element, found);
    for (const code of element.querySelectorAll<HTMLElement>("[data-language]")) {
      const { language = "" } = code.dataset;
      const block = code.closest(".code")!;
      if (language.toLowerCase() === "mermaid") void drawDiagram(block, codeOf(block));
      else void highlight(code, language).then(() => found && markInside(code, found), reportError);
    }
    const stops = [showImages(element, files), watchTables(element)];
    return () => stops.forEach((stop) => stop());
  }, [html]);
  const Tag = (inline ? "span" : "div") as "div";
  return (
    <>
      <Tag
        ref={root}
        class="markdown"
        dir="auto"
        onClick={(event) => onClick(event, files, codeOf)}
        dangerouslySetInnerHTML={{ __html: html }}
      />
      {shown.length < text.length && <Button label="Show the rest" run={() => whole.value = true} />}
    </>
  );
}
