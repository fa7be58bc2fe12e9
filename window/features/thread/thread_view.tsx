import { ChevronsDown } from "lucide-preact";
import type { VNode } from "preact";
import { hasCode, messageOf } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import { Button, Failure } from "../../basics/parts.tsx";
import { Loading, Unshown } from "../../parts/pane/empty.tsx";
import { QuoteButton } from "../../parts/quoting/quote_button.tsx";
import type { OpenThread } from "../../state/threads/open_thread.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { Composer } from "./composer.tsx";
import { Header } from "./header.tsx";
import { Posts } from "./posts.tsx";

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

function Unread({ opened: { failure, refresh } }: { opened: OpenThread }): VNode {
  if (!failure.value) return <Loading />;
  return (
    <Unshown title="This thread could not be read" why={messageOf(failure.value)} retry={refresh}>
      Whatever you have typed in it is kept.
    </Unshown>
  );
}

export function ThreadView({ opened }: { opened: OpenThread }): VNode {
  const [reading, failure] = [opened.reading.value, opened.failure.value];
  if (hasCode(failure, "thread_not_found") && !reading) {
    return <Unshown title="No such thread">It was deleted, or the link is for another Inbox.</Unshown>;
  }
  return (
    <>
      {reading
        ? (
          <>
            <Header reading={reading} />
            {failure && (
              <Failure
                text={`This thread may be out of date. ${messageOf(failure)}`}
                retry={opened.refresh}
              />
            )}
            <Posts reading={reading} />
            <Cue reading={reading} />
          </>
        )
        : <Unread opened={opened} />}
      <Composer opened={opened} />
      {reading && <QuoteButton editor={reading.editor} />}
    </>
  );
}
