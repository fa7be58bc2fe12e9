import { Check, GitBranch, RotateCcw, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { labelOf } from "../list/projects.ts";
import { BackButton } from "../navigation/back_button.tsx";
import { Button, Presence } from "../ui/parts.tsx";
import { reopen, resolve } from "./actions.ts";
import { deleteThread } from "./delete.ts";
import type { Editor } from "./editor.ts";

export function Header({ editor }: { editor: Editor }): VNode {
  const { subject, project, resolved_by, agent_status } = editor.thread.value;
  const { name, branch, worktree } = editor.lastMessage.author;
  const hasClosed = editor.thread.value.messages.some(({ questions }) =>
    questions.some(({ state }) => state === "closed")
  );
  return (
    <header class="head">
      <BackButton />
      <div class="titles">
        <h2 dir="auto">{subject}</h2>
        <p class="line about">
          <bdi class="project clip" title={project.root}>{labelOf(project)}</bdi>
          {branch && (
            <span class="clip" title={worktree}>
              <GitBranch /> {branch}
            </span>
          )}
          <bdi class="clip">{name}</bdi>
          {resolved_by
            ? <span class="tag">Resolved by {resolved_by === "agent" ? "the agent" : "you"}</span>
            : <Presence status={agent_status} />}
        </p>
      </div>
      {!resolved_by && hasClosed && (
        <Button
          icon={RotateCcw}
          label="Reopen questions"
          run={() => reopen(editor.id)}
        />
      )}
      {resolved_by === "person"
        ? <Button icon={RotateCcw} label="Reopen" run={() => reopen(editor.id)} />
        : <Button icon={Check} label="Resolve" hint="e" run={() => resolve(editor)} />}
      <Button look="icon" icon={Trash2} label="Delete thread" run={() => deleteThread(editor)} />
    </header>
  );
}
