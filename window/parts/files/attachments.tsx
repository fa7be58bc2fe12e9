import { Download, FileDiff, FileText, Image, type LucideIcon, X } from "lucide-preact";
import type { VNode } from "preact";
import { isDiff, isImage, isPicture, isText, pathOf, sizeText } from "../../../core/attachments.ts";
import { oneLine } from "../../../core/text.ts";
import { Marked } from "../../basics/marks.tsx";
import { attempt } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { type Shown, viewed } from "../../state/place/viewed.ts";
import { contentOf, download } from "./files.ts";

function iconOf(file: Shown): LucideIcon {
  return isPicture(file) ? Image : isDiff(file) ? FileDiff : isText(file) ? FileText : Download;
}

/** A message's or a draft's files. An image that the body does not show is shown here. */
export function Attachments({ files, remove }: { files: Shown[]; remove?(at: number): void }): VNode | null {
  if (!files.length) return null;
  return (
    <ul class="files">
      {files.map((file, i) => {
        // An image is attached once for each text that names it.
        if (file.source && files.slice(0, i).some((other) => pathOf(other) === pathOf(file))) return null;
        const Icon = iconOf(file);
        const { picture, problem } = isPicture(file) && !file.source ? contentOf(file) : {};
        const sharesName = files.some((other) => other !== file && other.name === file.name);
        return (
          <li key={i}>
            <button
              type="button"
              class="file"
              aria-current={viewed.value?.sha256 === file.sha256 && viewed.value.id === file.id || undefined}
              onClick={() =>
                isImage(file) || isText(file) ? viewed.value = file : attempt(() => download(file))}
            >
              {picture && <img src={picture} alt="" />}
              <span class="line">
                <Icon />
                <bdi class="clip">
                  <Marked text={sharesName ? oneLine(pathOf(file), 500) : file.name} />
                </bdi>
                <span class="count">{file.size ? sizeText(file.size) : "empty"}</span>
                {isDiff(file) && !remove && <span class="tag accent">Review</span>}
              </span>
              {problem && <span class="line count">{problem}</span>}
            </button>
            {remove && <Button look="icon" icon={X} label={`Remove ${file.name}`} run={() => remove(i)} />}
          </li>
        );
      })}
    </ul>
  );
}
