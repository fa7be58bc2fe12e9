/** Keeps a copy of each joined machine's waits while its link is up, and claims those that this Inbox is about to tell. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Taken, taken } from "../../core/attention/wire.ts";
import { messageOf } from "../../core/errors.ts";
import type { Instance } from "../instance.ts";
import { askFar, readJson } from "../machines/far_calls.ts";
import type { Machine } from "../machines/machine.ts";
import { MACHINES } from "../machines/machines.ts";
import { WaitCopy } from "./wait_list.ts";

/** The milliseconds before the next read, after one that failed. */
const AFTER_FAILURE = 10_000;

export function takeFar(
  { machines }: Instance,
  name: string,
  keys: string[],
  claim: boolean,
): Promise<Taken> {
  const body = new TextEncoder().encode(JSON.stringify({ keys, claim }));
  return machines.find(name).over((end) => readJson(end, "waits/take", taken, { body }));
}

async function followMachine({ inbox, machines, notifier }: Instance, machine: Machine): Promise<void> {
  const copy = new WaitCopy(machine.name, notifier);
  let failure: string | undefined;
  while (machines.all.includes(machine)) {
    const { status, waitsVersion, isConnected } = machine;
    try {
      const query = { after: copy.cursor };
      if (isConnected) copy.apply(await machine.over((end) => askFar(end, "GET /waits", { query })));
      else copy.clear();
    } catch (error) {
      if (failure !== messageOf(error)) inbox.log(`failed to read what waits on ${machine.name}`);
      failure = messageOf(error);
      if (machine.isConnected && machine.status === status) await sleep(AFTER_FAILURE);
      continue;
    }
    await inbox.watch.until(
      () =>
        machine.status !== status || machine.waitsVersion !== waitsVersion || !machines.all.includes(machine),
      { topics: [MACHINES] },
    );
  }
  copy.clear();
}

export async function followFarWaits(instance: Instance): Promise<never> {
  const { machines, inbox: { watch } } = instance;
  /** By name, since a machine whose command has changed must let go of its waits before they are listed again. */
  const followed = new Map<string, { machine: Machine; ended: Promise<void> }>();
  const isNew = (machine: Machine): boolean => followed.get(machine.name)?.machine !== machine;
  while (true) {
    const machine = (await watch.until(() => machines.all.find(isNew), { topics: [MACHINES] }))!;
    const before = followed.get(machine.name)?.ended ?? Promise.resolve();
    followed.set(machine.name, { machine, ended: before.then(() => followMachine(instance, machine)) });
  }
}
