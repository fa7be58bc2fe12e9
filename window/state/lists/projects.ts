/** The projects, and what each is called. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { onMachine } from "../../../core/machines/names.ts";
import type { Far, Project, ProjectSummary } from "../../../core/wire.ts";

export const projects: Signal<ProjectSummary[]> = signal([]);

export const waitingInAll: ReadonlySignal<number> = computed(() =>
  projects.value.reduce((sum, { waiting }) => sum + waiting, 0)
);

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
export function labelOf({ id, name, machine }: Project & Far): string {
  return onMachine(machine, labels.value.get(id) ?? name);
}
