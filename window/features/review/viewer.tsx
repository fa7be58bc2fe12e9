/** One attached file, beside its thread. */
import { useSignal } from "@preact/signals";
import { Code, Download, X, ZoomIn, ZoomOut } from "lucide-preact";
import type { VNode } from "preact";
import { pathOf } from "../../../core/attachments.ts";
import { pathText } from "../../../core/review/comments.ts";
import { onDemand } from "../../basics/on_demand.tsx";
import { Button, Failure, Toggle } from "../../basics/parts.tsx";
import { contentOf, download, retryContents } from "../../parts/files/files.ts";
import { type Shown, viewed } from "../../state/place/viewed.ts";
import { openThread } from "../../state/threads/open_thread.ts";

const TextFile = onDemand(async () => (await import("./text_file.tsx")).TextFile);
const LOADING = <p class="note">Loading…</p>;

export function Viewer({ file }: { file: Shown }): VNode {
  const [zoomed, showsSource] = [useSignal(false), useSignal(false)];
  const toggleZoom = (): void => void (zoomed.value = !zoomed.value);
  const { text, picture, problem } = contentOf(file);
  const showsPicture = picture !== undefined && !showsSource.value;
  function body(): VNode | null {
    if (!file.size) return <p class="note">This file is empty.</p>;
    if (showsPicture) {
      return (
        <div class="content picture" tabIndex={0} role="group" aria-label={file.name} onClick={toggleZoom}>
          <img class={zoomed.value ? "zoomed" : ""} src={picture} alt={file.name} />
        </div>
      );
    }
    const editor = openThread.value?.reading.value?.editor;
    return text
      ? <TextFile file={file} text={text} editor={editor} meanwhile={LOADING} />
      : problem || text === ""
      ? null
      : LOADING;
  }
  return (
    <section class="viewer" aria-label="File">
      <header class="line bar">
        <h2 class="clip" dir="auto">{pathText(pathOf(file))}</h2>
        {picture && text && <Toggle icon={Code} label="Source" isOn={showsSource} />}
        {showsPicture && (
          <Button
            look="icon"
            icon={zoomed.value ? ZoomOut : ZoomIn}
            label={zoomed.value ? "Fit" : "Zoom in"}
            run={toggleZoom}
          />
        )}
        <Button look="icon" icon={Download} label="Download" run={() => download(file)} />
        <Button look="icon" icon={X} label="Close the file" run={() => viewed.value = null} />
      </header>
      {problem && file.size > 0 && <Failure text={problem} retry={retryContents} />}
      {body()}
    </section>
  );
}
