/** The joined machines, as the list last gave them. */
import { computed, type ReadonlySignal } from "@preact/signals";
import { problemsOf } from "../../../core/machines/text.ts";
import type { MachineState } from "../../../core/machines/wire.ts";
import { list } from "./list.ts";

const machineList = computed(() => list.value ?? { machines: [], machines_problem: null, late: [] });

export const awayMachines: ReadonlySignal<MachineState[]> = computed(() =>
  machineList.value.machines.filter(({ state }) => state !== "connected")
);

export const machineProblems: ReadonlySignal<string[]> = computed(() => problemsOf(machineList.value));

/** It changes whenever a machine comes or goes. */
export const connectedNames: ReadonlySignal<string> = computed(() =>
  machineList.value.machines.flatMap(({ name, state }) => state === "connected" ? name : []).join()
);

export const seesEveryMachine: ReadonlySignal<boolean> = computed(() =>
  !awayMachines.value.length && !machineProblems.value.length && !machineList.value.late.length
);
