import { Download, FileText, Image, type LucideIcon, X } from "lucide-preact";
import type { VNode } from "preact";
import { isImage, isText, sizeText } from "../../core/attachments.ts";
import { contentOf, download, type Shown, viewed } from "./files.ts";
import { Marked } from "../ui/marks.tsx";
import { attempt } from "../ui/overlays.ts";
import { Button } from "../ui/parts.tsx";

function iconOf(file: Shown): LucideIcon {
  return isImage(file) ? Image : isText(file) ? FileText : Download;
}

/** A message's or a draft's files. An image that the body does not show is shown here. */
export function Attachments({ files, remove }: { files: Shown[]; remove?(at: number): void }): VNode | null {
  if (!files.length) return null;
  return (
    <ul class="files">
      {files.map((file, i) => {
        const Icon = iconOf(file);
        const picture = isImage(file) && !file.source && contentOf(file).value;
        return (
          <li key={i}>
            <button
              type="button"
              class="file"
              aria-current={viewed.value?.sha256 === file.sha256 || undefined}
              onClick={() =>
                isImage(file) || isText(file) ? viewed.value = file : attempt(() => download(file))}
            >
              {picture && <img src={picture} alt="" />}
              <span class="line">
                <Icon />
                <bdi class="clip">
                  <Marked text={file.name} />
                </bdi>
                <span class="count">{sizeText(file.size)}</span>
              </span>
            </button>
            {remove && <Button look="icon" icon={X} label={`Remove ${file.name}`} run={() => remove(i)} />}
          </li>
        );
      })}
    </ul>
  );
}
