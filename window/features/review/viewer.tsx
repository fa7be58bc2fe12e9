/** One attached file, beside its thread. */
import { useSignal } from "@preact/signals";
import { Code, Download, X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { pathOf } from "../../../core/attachments.ts";
import { pathText } from "../../../core/review/comments.ts";
import { onDemand } from "../../basics/on_demand.tsx";
import { Button, Failure, Toggle } from "../../basics/parts.tsx";
import { contentOf, download, retryContents } from "../../parts/files/files.ts";
import { pictureOf } from "../../parts/files/pictures.ts";
import { Zoomable } from "../../parts/files/zoomable.ts";
import { type Shown, viewed } from "../../state/place/viewed.ts";
import { openThread } from "../../state/threads/open_thread.ts";
import { useKeptPlace } from "./kept_place.ts";

const TextFile = onDemand(async () => (await import("./text_file.tsx")).TextFile);
const LOADING = <p class="note">Loading…</p>;

export function Viewer({ file }: { file: Shown }): VNode {
  const showsSource = useSignal(false);
  const viewer = useRef<HTMLElement>(null);
  useKeptPlace(viewer);
  const { text, picture, problem } = contentOf(file);
  function body(): VNode | null {
    if (!file.size) return <p class="note">This file is empty.</p>;
    const shown = !showsSource.value && pictureOf(file);
    if (shown) return <Zoomable picture={shown} meanwhile={LOADING} />;
    const editor = openThread.value?.reading.value?.editor;
    return text
      ? <TextFile file={file} text={text} editor={editor} meanwhile={LOADING} />
      : problem || text === ""
      ? null
      : LOADING;
  }
  return (
    <section class="viewer" aria-label="File" ref={viewer}>
      <header class="line bar">
        <h2 class="clip" dir="auto">{pathText(pathOf(file))}</h2>
        {picture && text && <Toggle icon={Code} label="Source" isOn={showsSource} />}
        <Button look="icon" icon={Download} label="Download" run={() => download(file)} />
        <Button look="icon" icon={X} label="Close the file" run={() => viewed.value = null} />
      </header>
      {problem && file.size > 0 && <Failure text={problem} retry={retryContents} />}
      {body()}
    </section>
  );
}
