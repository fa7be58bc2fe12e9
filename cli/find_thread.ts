/** Reads the thread that an id names, on whichever machine has it. */
import { asPerson } from "../client/person.ts";
import { hasCode } from "../core/errors.ts";
import { machineOf } from "../core/machines/ids.ts";
import { onMachine } from "../core/machines/names.ts";
import { isAgentMessage } from "../core/posts.ts";
import type { Message, Thread } from "../core/wire.ts";
import { sayWhoIsAway, settledMachines } from "./print/machine_text.ts";

export interface FoundThread {
  cursor: number;
  thread: Thread;
  machine?: string;
}

/** The `known_seq` of somebody who has read this thread. */
export function lastSeqOf({ messages }: Thread): number {
  return messages.at(-1)?.seq ?? 0;
}

/** The person's last words in a thread, and all after them. */
export function sinceLastAsked({ messages }: Thread): Message[] {
  return messages.slice(Math.max(0, messages.findLastIndex((message) => !isAgentMessage(message))));
}

export async function readThread(dir: string, id: string, machine?: string): Promise<FoundThread> {
  const found = await asPerson(dir)("GET /threads/:id", { id, machine });
  return { ...found, machine: found.thread.machine };
}

/** For an id as the person typed it. This machine comes first, so that no other can put a thread in the place of its own. */
export async function findThread(dir: string, id: string): Promise<FoundThread> {
  if (machineOf(id)) await settledMachines(dir);
  try {
    return await readThread(dir, id);
  } catch (error) {
    if (machineOf(id) || !hasCode(error, "thread_not_found")) throw error;
    const { machines } = await settledMachines(dir);
    const tries = await Promise.allSettled(machines.map(({ name }) => readThread(dir, id, name)));
    const found = tries.flatMap((each) => each.status === "fulfilled" ? each.value : []);
    if (found.length > 1) {
      throw new Error(
        `Several machines have that id. Say which: ${
          found.map(({ machine }) => onMachine(machine, id)).join(", ")
        }`,
      );
    }
    if (found[0]) return found[0];
    await sayWhoIsAway(dir);
    throw error;
  }
}
