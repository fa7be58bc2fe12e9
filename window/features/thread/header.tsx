import { ArrowLeft, Check, CircleStop, FileDiff, RotateCcw, SquareTerminal, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { usageFacts } from "../../../core/sessions/control.ts";
import { Button } from "../../basics/parts.tsx";
import { About, Standing } from "../../parts/pane/about.tsx";
import { deleteThread } from "../../state/actions/delete.ts";
import { openRow } from "../../state/actions/navigation.ts";
import { stopTurn } from "../../state/actions/on_sessions.ts";
import { reopen, resolve } from "../../state/actions/on_threads.ts";
import { showChanges } from "../../state/actions/show_changes.ts";
import { call } from "../../state/connection/api.ts";
import { Reading } from "../../state/threads/reading.ts";

export function Header({ reading }: { reading: Reading }): VNode {
  const { editor, guard, session: { value: session } } = reading;
  const { isConversation, thread: { value: thread } } = editor;
  const { subject, author, messages, resolved_by, agent_status } = thread;
  const hasClosed = messages.some(({ questions }) => questions.some(({ state }) => state === "closed"));
  const resolved = isConversation ? "Done" : `Resolved by ${resolved_by === "agent" ? "the agent" : "you"}`;
  const usage = session ? usageFacts(session.usage) : [];
  useLayoutEffect(() => reading.stopGuard.holdBack(), [session?.turn_since]);
  return (
    <header class="line head">
      <span class="back">
        <Button look="icon" icon={ArrowLeft} label="Back to the list" run={() => openRow(null)} />
      </span>
      <div class="titles">
        <h2 dir="auto">{subject}</h2>
        <p class="line about">
          <About thread={thread} agent={author.name} />
          <Standing session={session} status={resolved_by ? undefined : agent_status} />
          {resolved_by && <span class="tag">{resolved}</span>}
        </p>
      </div>
      {reading.canStop && (
        <Button
          icon={CircleStop}
          label="Stop"
          chord="stop"
          isHeld={reading.stopGuard.isFresh.value}
          run={() => stopTurn(reading)}
        />
      )}
      {(resolved_by ? resolved_by === "person" : hasClosed) && (
        <Button
          icon={RotateCcw}
          label={resolved_by ? "Reopen" : "Reopen questions"}
          run={() => reopen(editor.id)}
        />
      )}
      {reading.canResolve && (
        <Button
          icon={Check}
          label={isConversation ? "Done" : "Resolve"}
          chord="resolve"
          isHeld={guard.isFresh.value}
          run={() => resolve(editor)}
        />
      )}
      {/* These stand after the buttons that come and go with a turn, so that they keep their places. */}
      {reading.canShowChanges && (
        <Button
          icon={FileDiff}
          label="Changes"
          isHeld={editor.snapshots.isTaking.value}
          run={() => showChanges(reading)}
        />
      )}
      {session?.has_pane && (
        <Button
          look="icon"
          icon={SquareTerminal}
          label="Go to its pane"
          run={() => call("POST /sessions/:id/jump", { id: session.id })}
        />
      )}
      <Button look="icon" icon={Trash2} label="Delete thread" run={() => deleteThread(editor)} />
      {usage.length > 0 && (
        <p class="line about usage">
          {usage.map(({ text, isNearlySpent }) => (
            <span key={text} class={isNearlySpent ? "spent" : ""}>{text}</span>
          ))}
        </p>
      )}
    </header>
  );
}
