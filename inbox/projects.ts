/** The projects: those that have a thread or a decision, and those in which a session works. */
import { basename } from "node:path";
import { hasCode, InboxError } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import type { Project } from "../core/wire.ts";
import { projectIdOf, shortHash } from "../store/ids.ts";
import type { Inbox } from "./inbox.ts";

/** A project, with the name of its folder. */
export interface PlacedProject {
  folder: string;
  project: Project;
}

/** The project in a folder, while it has a thread or a decision. */
export function projectIn({ history, decisions }: Inbox, folder: string): Project | undefined {
  return history.project(folder) ?? decisions.in(folder).decisions[0]?.project;
}

export function newProject(root: string): Project {
  return { id: projectIdOf(root), name: basename(root) || root, root };
}

/** The project at a root, as it is stored or will be. The indexer reports a log that cannot be read. */
export function projectAt(inbox: Inbox, root: string): Project {
  try {
    return projectIn(inbox, inbox.history.folderAt(root)) ?? newProject(root);
  } catch (error) {
    if (!hasCode(error, "inbox_unavailable")) throw error;
    return newProject(root);
  }
}

export function storedProjects(inbox: Inbox): PlacedProject[] {
  const { indexer } = inbox.history;
  indexer.refreshAll("logs");
  return indexer.readableFolders().flatMap(({ name }) => {
    const project = projectIn(inbox, name);
    return project ? { folder: name, project } : [];
  });
}

export function allProjects(inbox: Inbox): PlacedProject[] {
  const stored = storedProjects(inbox);
  const roots = inbox.live.listedRoots().difference(new Set(stored.map(({ project }) => project.root)));
  return [
    ...stored,
    ...roots.values().map((root) => ({ folder: shortHash(root), project: newProject(root) })),
  ];
}

export function findProject(inbox: Inbox, id: string): PlacedProject {
  const found = allProjects(inbox).find(({ project }) => project.id === id);
  if (found) return found;
  throw new InboxError("project_not_found", `No project has the id "${oneLine(id, 60)}".`);
}
