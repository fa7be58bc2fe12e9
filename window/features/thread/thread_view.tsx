import { ChevronsDown } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { hasCode, messageOf } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import { Button, Failure } from "../../basics/parts.tsx";
import { focusedField } from "../../parts/focus/focus.ts";
import { Loading, Unshown } from "../../parts/pane/empty.tsx";
import { QuoteButton } from "../../parts/quoting/quote_button.tsx";
import { earlyWords, type OpenThread } from "../../state/threads/open_thread.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { Composer } from "./composer.tsx";
import { Header } from "./header.tsx";
import { Posts } from "./posts.tsx";
import { ReplyField } from "./reply_field.tsx";

/** Says that there are messages which have not been on screen, and leads to the first. */
function Cue({ reading: { seen, editor } }: { reading: Reading }): VNode | null {
  const unseen = seen.unseen.value;
  if (!unseen[0]) return null;
  const total = unseen.reduce((sum, { count }) => sum + count, 0);
  const first = `[data-seq="${unseen[0].seq}"], [data-last-seq="${unseen[0].seq}"]`;
  return (
    <div class="cue" role="status">
      <Button
        look="primary"
        icon={ChevronsDown}
        label={count(total, "new message")}
        run={() => document.querySelector(first)?.scrollIntoView({ block: "start" })}
      />
      {total > 1 && <Button label="Mark as read" run={() => seen.tell(editor.lastAgentSeq)} />}
    </div>
  );
}

/** The reply box is there before the thread is, so that typing has somewhere to go. */
function Unread({ opened: { id, failure, refresh } }: { opened: OpenThread }): VNode {
  return (
    <>
      {failure.value
        ? (
          <Unshown title="This thread could not be read" why={messageOf(failure.value)} retry={refresh}>
            Whatever you have typed in it is kept.
          </Unshown>
        )
        : <Loading />}
      <div class="composer early">
        <div class="box">
          <ReplyField
            placeholder="Reply…"
            text={earlyWords.get(id) ?? ""}
            write={(text) => earlyWords.set(id, text)}
          />
        </div>
      </div>
    </>
  );
}

/** The thread's own reply box takes the early one's place. The early words end its draft, so the caret is counted from the end. */
function useEarlyCaret(isRead: boolean): void {
  const early = document.querySelector<HTMLTextAreaElement>(".composer.early #reply:focus");
  useLayoutEffect(() => {
    const field = focusedField();
    if (!isRead || !early?.value || !field) return;
    const shift = field.value.length - early.value.length;
    field.setSelectionRange(early.selectionStart + shift, early.selectionEnd + shift);
  }, [isRead]);
}

export function ThreadView({ opened }: { opened: OpenThread }): VNode {
  const [reading, failure] = [opened.reading.value, opened.failure.value];
  useEarlyCaret(reading !== null);
  if (hasCode(failure, "thread_not_found") && !reading) {
    return <Unshown title="No such thread">It was deleted, or the link is for another Inbox.</Unshown>;
  }
  if (!reading) return <Unread opened={opened} />;
  return (
    <>
      <Header reading={reading} />
      {failure && (
        <Failure text={`This thread may be out of date. ${messageOf(failure)}`} retry={opened.refresh} />
      )}
      <Posts reading={reading} />
      <Cue reading={reading} />
      <Composer reading={reading} />
      <QuoteButton editor={reading.editor} />
    </>
  );
}
