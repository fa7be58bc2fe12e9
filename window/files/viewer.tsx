/** One attached file, beside its thread. */
import { useSignal } from "@preact/signals";
import { Download, X, ZoomIn, ZoomOut } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isImage } from "../../core/attachments.ts";
import { cut, splitLines } from "../../core/text.ts";
import { contentOf, download, retryContents, type Shown, viewed } from "./files.ts";
import { highlight } from "../markdown/highlight.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Button, Failure } from "../ui/parts.tsx";

/** The rest of a longer text is a download away. */
const MOST_CHARACTERS = 200_000;

function Source({ text, extension }: { text: string; extension: string }): VNode {
  const lines = splitLines(text.replace(/\r?\n$/, ""));
  const code = lines.join("\n");
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    element.current!.textContent = code;
    void highlight(element.current!, /^(diff --git|--- .*\n\+\+\+) /.test(code) ? "diff" : extension);
  }, [code]);
  return (
    <div class="source">
      <pre aria-hidden="true">{lines.map((_, i) => i + 1).join("\n")}</pre>
      <pre><code ref={element} /></pre>
    </div>
  );
}

function Body({ file, zoomed }: { file: Shown; zoomed: boolean }): VNode {
  const { value, problem } = contentOf(file);
  if (value === undefined) {
    return problem ? <Failure text={problem} retry={retryContents} /> : <p class="count">Loading…</p>;
  }
  if (isImage(file)) return <img class={zoomed ? "zoomed" : ""} src={value} alt={file.name} />;
  const text = cut(value, MOST_CHARACTERS);
  const extension = file.name.split(".").at(-1)?.toLowerCase() ?? "";
  return (
    <>
      {["md", "markdown"].includes(extension)
        ? <Markdown text={text} />
        : <Source text={text} extension={extension} />}
      {text.length < value.length && (
        <p class="problem">This is the start of the file. Download it for the rest.</p>
      )}
    </>
  );
}

export function Viewer({ file }: { file: Shown }): VNode {
  const zoomed = useSignal(false);
  const toggle = (): void => void (zoomed.value = !zoomed.value);
  return (
    <section class="viewer" aria-label="File">
      <header class="bar">
        <h2 class="clip" dir="auto">{file.name}</h2>
        {isImage(file) && (
          <Button
            look="icon"
            icon={zoomed.value ? ZoomOut : ZoomIn}
            label={zoomed.value ? "Fit" : "Zoom in"}
            run={toggle}
          />
        )}
        <Button look="icon" icon={Download} label="Download" run={() => download(file)} />
        <Button look="icon" icon={X} label="Close the file" run={() => viewed.value = null} />
      </header>
      <div
        class="content"
        tabIndex={0}
        role="group"
        aria-label={file.name}
        data-file={file.name}
        onClick={isImage(file) ? toggle : undefined}
      >
        <Body file={file} zoomed={zoomed.value} />
      </div>
    </section>
  );
}
