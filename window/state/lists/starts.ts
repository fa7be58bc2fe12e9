/** What each machine can start, and its starts that have not become a session. */
import { computed, type ReadonlySignal } from "@preact/signals";
import type { AnswerTo } from "../../../core/client.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Start } from "../../../core/sessions/starts.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";
import { connectedNames } from "./machines.ts";

export type MachineStarts = AnswerTo<"GET /starts"> & { machine?: string };

async function startsOn(machine?: string): Promise<MachineStarts> {
  const answer = await call("GET /starts", { machine })
    .catch((error) => ({ hosts: [], folders: [], starts: [], unavailable: messageOf(error) }));
  return { ...answer, machine };
}

/** This machine comes first. */
export const startsByMachine: Fetched<MachineStarts[]> = new Fetched(() =>
  Promise.all([undefined, ...connectedNames.peek().split(",").filter(Boolean)].map(startsOn))
);

export const pendingStarts: ReadonlySignal<Start[]> = computed(() =>
  startsByMachine.last.value?.flatMap(({ machine, starts }) =>
    starts.map((start) => ({ ...start, machine }))
  ) ?? []
);
