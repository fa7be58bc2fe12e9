import { BookMarked, Folder, Inbox, Keyboard, Layers, Plus, Settings } from "lucide-preact";
import type { VNode } from "preact";
import { onMachine } from "../../../core/machines/names.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { dialog } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { isTouch } from "../../basics/screen.ts";
import { focusSearch } from "../../parts/focus/focus.ts";
import { Standing } from "../../parts/pane/about.tsx";
import { openRow } from "../../state/actions/navigation.ts";
import { labelOf, projects, waitingInAll } from "../../state/lists/projects.ts";
import { sessions } from "../../state/lists/sessions.ts";
import { go, projectId, showDecisions, showsDecisions } from "../../state/place/address.ts";

/** In the search, Enter goes into the first thread of the list. */
function showProject(project: string): void {
  go({ view: "", project });
  if (!isTouch()) focusSearch();
}

/** On a narrow screen the picker also leads to sessions, and then goes on showing its project. */
function choose(picker: HTMLSelectElement): void {
  if (!picker.selectedOptions[0]?.closest("optgroup")) return go({ view: "", project: picker.value });
  void openRow(picker.value);
  picker.value = projectId.peek();
}

function nameOf({ machine, subject }: SessionSummary): string {
  return onMachine(machine, subject);
}

export function Sidebar(): VNode {
  const everything = {
    id: "",
    name: "All projects",
    root: undefined,
    waiting: waitingInAll.value,
    icon: Layers,
  };
  const all = [
    everything,
    ...projects.value.map((project) => ({ ...project, name: labelOf(project), icon: Folder })),
  ];
  return (
    <nav class="sidebar" aria-label="Projects">
      <p class="line brand">
        <Inbox /> Inbox
      </p>
      <ul class="places">
        {all.map(({ id, name, root, waiting, icon: Icon }) => (
          <li key={id}>
            <button
              type="button"
              class="line"
              title={root}
              aria-current={!showsDecisions.value && id === projectId.value}
              onClick={() => showProject(id)}
            >
              <Icon />
              <span class="clip">{name}</span>
              {waiting > 0 && (
                <span class="count">
                  {waiting}
                  <span class="unseen">waiting</span>
                </span>
              )}
            </button>
          </li>
        ))}
      </ul>
      <select
        aria-label="Project"
        value={projectId.value}
        onChange={({ currentTarget }) => choose(currentTarget)}
      >
        {all.map(({ id, name, waiting }) => (
          <option key={id} value={id}>{waiting ? `${name} (${waiting})` : name}</option>
        ))}
        <optgroup label="Live sessions">
          {sessions.value.map((each) => (
            <option key={each.id} value={each.conversation_id}>{nameOf(each)}</option>
          ))}
        </optgroup>
      </select>
      <ul class="agents" aria-label="Live sessions" hidden={!sessions.value.length}>
        {sessions.value.map((session) => (
          <li key={session.id}>
            <button
              type="button"
              class="line"
              title={`${session.name} in ${session.folder}`}
              onClick={() => openRow(session.conversation_id)}
            >
              <bdi class="clip">{nameOf(session)}</bdi>
              <Standing session={session} />
            </button>
          </li>
        ))}
      </ul>
      <div class="tools">
        <Button look="icon" icon={Plus} label="New session" run={() => dialog.value = "new_session"} />
        <Button
          look="icon"
          icon={BookMarked}
          label="Decisions"
          pressed={showsDecisions.value}
          run={() => showsDecisions.peek() ? go({ view: "" }) : showDecisions()}
        />
        <Button look="icon" icon={Settings} label="Settings" run={() => dialog.value = "settings"} />
        <Button look="icon" icon={Keyboard} label="Commands" run={() => dialog.value = "palette"} />
      </div>
    </nav>
  );
}
