import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Button, Failure } from "../../basics/parts.tsx";
import type { Uploads } from "../../state/unsent/uploads.ts";

/** The files that are on their way into the draft, or have failed to get there. */
export function UploadList({ uploads }: { uploads: Uploads }): VNode | null {
  if (!uploads.queue.value.length) return null;
  return (
    <ul class="uploads" aria-label="Uploads">
      {uploads.queue.value.map((upload) => (
        <li key={upload}>
          <bdi class="clip">{upload.name}</bdi>
          {upload.problem.value
            ? <Failure text={`Not uploaded. ${upload.problem.value}`} retry={() => uploads.run()} />
            : <progress aria-label={`Uploading ${upload.name}`} value={upload.progress.value} />}
          <Button look="icon" icon={X} label={`Remove ${upload.name}`} run={() => uploads.remove(upload)} />
        </li>
      ))}
    </ul>
  );
}
