import { Paperclip } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Button } from "../../basics/parts.tsx";
import { currentSet } from "../../state/actions/current.ts";
import { Guard } from "../../state/unsent/guard.ts";
import { Uploads } from "../../state/unsent/uploads.ts";
import { Attachments } from "../files/attachments.tsx";
import { chooseFiles, useDroppedFiles } from "./attaching.ts";
import { UploadList } from "./upload_list.tsx";

export function ReplyField(
  { label = "Reply", placeholder, text, write }: {
    label?: string;
    placeholder: string;
    text: string;
    write(text: string): void;
  },
): VNode {
  function endHighlight(): void {
    const set = currentSet();
    if (set) set.currentId.value = null;
  }
  return (
    <textarea
      id="reply"
      rows={1}
      dir="auto"
      aria-label={label}
      placeholder={placeholder}
      value={text}
      onFocus={endHighlight}
      onPointerDown={endHighlight}
      onInput={({ currentTarget }) => {
        endHighlight();
        write(currentTarget.value);
      }}
    />
  );
}

interface Props {
  guard: Guard;
  uploads: Uploads;
  /** It stands at the start of the line with Send. */
  status: ComponentChildren;
  /** The reply can also go into the running turn. */
  steers: boolean;
  send(now: boolean): unknown;
  children: ComponentChildren;
}

/** A reply's field with its files and Send. It takes the files that are pasted or dropped anywhere. */
export function ReplyBox({ guard, uploads, status, steers, send, children }: Props): VNode {
  const [{ files }, isHeld] = [uploads.draft, guard.refusal !== null];
  useDroppedFiles(uploads);
  return (
    <div class="box">
      {children}
      <Attachments
        files={files}
        remove={(at) => uploads.draft.write({ attachments: files.toSpliced(at, 1) })}
      />
      <UploadList uploads={uploads} />
      <div class="line">
        {status}
        <Button look="icon" icon={Paperclip} label="Attach a file" run={() => chooseFiles(uploads)} />
        {steers && <Button label="Send now" isHeld={isHeld} run={() => send(true)} />}
        <Button look="primary" label="Send" chord="send" isHeld={isHeld} run={() => send(false)} />
      </div>
    </div>
  );
}
