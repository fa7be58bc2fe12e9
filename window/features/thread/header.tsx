import { Check, RotateCcw, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { Button, Presence } from "../../basics/parts.tsx";
import { About, Head } from "../../parts/pane/head.tsx";
import { deleteThread } from "../../state/actions/delete.ts";
import { reopen, resolve } from "../../state/actions/on_threads.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { senderOf } from "../../state/threads/sender.ts";

export function Header({ editor }: { editor: Editor }): VNode {
  const { subject, project, resolved_by, agent_status } = editor.thread.value;
  const { name, branch, worktree } = editor.lastMessage.author;
  const hasClosed = editor.thread.value.messages.some(({ questions }) =>
    questions.some(({ state }) => state === "closed")
  );
  const about = (
    <>
      <About project={project} branch={branch} worktree={worktree} agent={name} />
      {resolved_by
        ? <span class="tag">Resolved by {resolved_by === "agent" ? "the agent" : "you"}</span>
        : <Presence status={agent_status} />}
    </>
  );
  return (
    <Head title={subject} about={about}>
      {!resolved_by && hasClosed && (
        <Button
          icon={RotateCcw}
          label="Reopen questions"
          run={() => reopen(editor.id)}
        />
      )}
      {resolved_by === "person"
        ? <Button icon={RotateCcw} label="Reopen" run={() => reopen(editor.id)} />
        : (
          <Button
            icon={Check}
            label="Resolve"
            chord="resolve"
            isHeld={senderOf(editor).guard.isFresh.value}
            run={() => resolve(editor)}
          />
        )}
      <Button look="icon" icon={Trash2} label="Delete thread" run={() => deleteThread(editor)} />
    </Head>
  );
}
