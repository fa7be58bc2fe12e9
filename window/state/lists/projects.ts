/** The projects, and what each is called. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { onMachine } from "../../../core/machines/names.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import type { Far, ProjectSummary } from "../../../core/wire.ts";
import { waits } from "./sessions.ts";

export const projects: Signal<ProjectSummary[]> = signal([]);

/** How many threads, prompts and finished turns wait in all projects. */
export const waitingCount: ReadonlySignal<number> = computed(() =>
  projects.value.reduce((sum, { waiting }) => sum + waiting, waits.value.length)
);

/** A session's project is known only once it has a thread. */
export function projectOf({ machine, project }: SessionSummary): ProjectSummary | undefined {
  return projects.value.find((each) => each.root === project.root && each.machine === machine);
}

export function waitingIn({ id, waiting }: ProjectSummary): number {
  return waiting + waits.value.filter(({ session }) => projectOf(session)?.id === id).length;
}

/** The shortest end of a path that none of the others has, and at least its last two folders. */
function distinctEnd(root: string, others: string[]): string {
  const endOf = (path: string, folders: number): string => path.split(/[\\/]/).slice(-folders).join("/");
  let folders = 2;
  while (folders < root.length && others.some((other) => endOf(other, folders) === endOf(root, folders))) {
    folders++;
  }
  return endOf(root, folders);
}

const labels = computed(() =>
  new Map(
    [...Map.groupBy(projects.value, ({ machine, name }) => `${machine} ${name}`).values()].flatMap((
      namesakes,
    ) =>
      namesakes.map(({ id, name, root }): [string, string] => {
        const others = namesakes.flatMap((other) => other.id === id ? [] : other.root);
        return [id, others.length ? distinctEnd(root, others) : name];
      })
    ),
  )
);

/** A project's name, or where several have that name, enough of its path to tell it from them. A far one names its machine. */
export function labelOf({ id, name, machine }: SessionSummary["project"] & Far & { id?: string }): string {
  return onMachine(machine, labels.value.get(id ?? "") ?? name);
}
