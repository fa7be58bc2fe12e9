/** Draws Markdown once. Images, colours and marks are added in place, so that none of them redraws the rest. */
import { effect, useSignal } from "@preact/signals";
import { type Context, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { cut, spelledOut } from "../../core/text.ts";
import type { Attachment } from "../../core/wire.ts";
import { contentOf, viewed } from "../files/files.ts";
import { Found, markInside } from "../ui/marks.tsx";
import { copy } from "../ui/overlays.ts";
import { Button } from "../ui/parts.tsx";
import { highlight } from "./highlight.ts";
import { renderMarkdown } from "./render.ts";

/** More than this shows only when asked for, so that one huge message cannot stall the window. */
export const SHOWN_AT_FIRST = 50_000;

/** The files that the images of the message around this may name. */
export const MessageFiles: Context<Attachment[]> = createContext<Attachment[]>([]);

function onClick(event: MouseEvent, files: Attachment[]): void {
  const { target } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.matches(".copy")) void copy(target.previousElementSibling?.textContent ?? "");
  const file = files.find(({ id }) => id === target.dataset.id);
  if (!file) return;
  // Looking closer at a choice is not picking it.
  event.preventDefault();
  viewed.value = file;
}

/** Returns the function that stops it. */
function showImages(root: HTMLElement, files: Attachment[]): () => void {
  const images = Map.groupBy(root.querySelectorAll("img"), ({ dataset }) => dataset.id);
  const stops = files.filter(({ id }) => images.has(id)).map((file) =>
    effect(() => {
      const { value, problem } = contentOf(file);
      for (const image of images.get(file.id) ?? []) {
        if (value) image.src = value;
        image.alt = problem ? `${file.name} could not be read. ${problem}` : image.title;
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
}

export function Markdown(props: Props): VNode {
  return useContext(Literal)
    ? <span class="as-typed">{spelledOut(props.text)}</span>
    : <Rendered {...props} />;
}

function Rendered({ text, inline }: Props): VNode {
  const [files, found] = [useContext(MessageFiles), useContext(Found)];
  const whole = useSignal(found !== null);
  const shown = whole.value ? text : cut(text, SHOWN_AT_FIRST);
  const html = useMemo(() => renderMarkdown(shown, files, inline), [shown, inline, files]);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = root.current!;
    if (found) markInside(element, found);
    for (const code of element.querySelectorAll<HTMLElement>("[data-language]")) {
      void highlight(code, code.dataset.language ?? "").then(() => found && markInside(code, found));
    }
    return showImages(element, files);
  }, [html]);
  const Tag = (inline ? "span" : "div") as "div";
  return (
    <>
      <Tag
        ref={root}
        class="markdown"
        dir="auto"
        onClick={(event) => onClick(event, files)}
        dangerouslySetInnerHTML={{ __html: html }}
      />
      {shown.length < text.length && <Button label="Show the rest" run={() => whole.value = true} />}
    </>
  );
}
