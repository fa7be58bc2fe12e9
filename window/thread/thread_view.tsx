import { ChevronsDown } from "lucide-preact";
import type { VNode } from "preact";
import { hasCode, messageOf } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { Composer } from "../composer/composer.tsx";
import { QuoteButton } from "../composer/quote_button.tsx";
import { Loading, MissingThread, UnreadThread } from "../empty_screens.tsx";
import { Button, Failure } from "../ui/parts.tsx";
import { Header } from "./header.tsx";
import type { OpenThread } from "./open_thread.ts";
import { Posts } from "./posts.tsx";
import type { Reading } from "./reading.ts";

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
      {total > 1 && <Button label="Mark as read" run={() => seen.tell(editor.lastMessage.seq)} />}
    </div>
  );
}

export function ThreadView({ opened }: { opened: OpenThread }): VNode {
  const [reading, failure] = [opened.reading.value, opened.failure.value];
  if (!reading) {
    if (hasCode(failure, "thread_not_found")) return <MissingThread />;
    return failure ? <UnreadThread why={messageOf(failure)} retry={opened.refresh} /> : <Loading />;
  }
  return (
    <>
      <Header editor={reading.editor} />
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
