import { Folder, Inbox, Keyboard, Layers, type LucideIcon, Settings } from "lucide-preact";
import type { VNode } from "preact";
import { go, projectId } from "../navigation/address.ts";
import { dialog } from "../ui/overlays.ts";
import { Button } from "../ui/parts.tsx";
import { labelOf, projects, waitingCount } from "./projects.ts";

interface Place {
  id: string;
  name: string;
  root?: string;
  waiting: number;
  icon: LucideIcon;
}

function places(): Place[] {
  const all = { id: "", name: "All projects", waiting: waitingCount.value, icon: Layers };
  return [all, ...projects.value.map((project) => ({ ...project, name: labelOf(project), icon: Folder }))];
}

export function Sidebar(): VNode {
  return (
    <nav class="sidebar" aria-label="Projects">
      <p class="brand">
        <Inbox /> Inbox
      </p>
      <ul>
        {places().map(({ id, name, root, waiting, icon: Icon }) => (
          <li key={id}>
            <button
              type="button"
              title={root}
              aria-current={id === projectId.value}
              onClick={() => go({ project: id })}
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
        onChange={({ currentTarget }) => go({ project: currentTarget.value })}
      >
        {places().map(({ id, name, waiting }) => (
          <option key={id} value={id}>{waiting ? `${name} (${waiting})` : name}</option>
        ))}
      </select>
      <div class="tools">
        <Button look="icon" icon={Settings} label="Settings" run={() => dialog.value = "settings"} />
        <Button look="icon" icon={Keyboard} label="Keys" run={() => dialog.value = "help"} />
      </div>
    </nav>
  );
}
