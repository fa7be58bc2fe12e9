import { BookMarked, Bot, Folder, Inbox, Keyboard, Layers, type LucideIcon, Settings } from "lucide-preact";
import type { VNode } from "preact";
import { dialog } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { isTouch } from "../../basics/screen.ts";
import { focusSearch } from "../../parts/focus/focus.ts";
import { labelOf, projects, waitingCount, waitingIn } from "../../state/lists/projects.ts";
import { go, projectId, showDecisions, showsDecisions, view } from "../../state/place/address.ts";
import { SessionLinks } from "./session_rows.tsx";

interface Place {
  id: string;
  name: string;
  root?: string;
  waiting: number;
  icon: LucideIcon;
}

function places(): Place[] {
  const all = { id: "", name: "All projects", waiting: waitingCount.value, icon: Layers };
  return [
    all,
    ...projects.value.map((project) => ({
      ...project,
      name: labelOf(project),
      waiting: waitingIn(project),
      icon: Folder,
    })),
  ];
}

/** In the search, Enter goes into the first thread of the list. */
function showProject(project: string): void {
  go({ view: "", project });
  if (!isTouch()) focusSearch();
}

export function Sidebar(): VNode {
  return (
    <nav class="sidebar" aria-label="Projects">
      <p class="brand">
        <Inbox /> Inbox
      </p>
      <ul class="places">
        {places().map(({ id, name, root, waiting, icon: Icon }) => (
          <li key={id}>
            <button
              type="button"
              title={root}
              aria-current={!view.value && id === projectId.value}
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
        onChange={({ currentTarget }) => go({ view: "", project: currentTarget.value })}
      >
        {places().map(({ id, name, waiting }) => (
          <option key={id} value={id}>{waiting ? `${name} (${waiting})` : name}</option>
        ))}
      </select>
      <SessionLinks />
      <div class="tools">
        <Button
          look="icon"
          icon={Bot}
          label="Agents"
          pressed={view.value === "agents"}
          run={() => go({ view: view.peek() === "agents" ? "" : "agents" })}
        />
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
