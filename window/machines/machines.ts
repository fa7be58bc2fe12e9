/** The joined machines, as the list last gave them. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { problemsOf } from "../../core/machines/text.ts";
import type { MachineList, MachineState } from "../../core/machines/wire.ts";

export const machineList: Signal<MachineList> = signal({ machines: [], machines_problem: null });

export const awayMachines: ReadonlySignal<MachineState[]> = computed(() =>
  machineList.value.machines.filter(({ state }) => state !== "connected")
);

export const machineProblems: ReadonlySignal<string[]> = computed(() => problemsOf(machineList.value));

/** It changes whenever a machine comes or goes. */
export const connectedNames: ReadonlySignal<string> = computed(() =>
  machineList.value.machines.flatMap(({ name, state }) => state === "connected" ? name : []).join()
);

export const seesEveryMachine: ReadonlySignal<boolean> = computed(() =>
  !awayMachines.value.length && !machineProblems.value.length
);
