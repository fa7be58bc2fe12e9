/** The joined machines, for the terminal. */
import { asPerson } from "../../client/person.ts";
import { awayText, lateText, problemsOf } from "../../core/machines/text.ts";
import type { JoinedList, MachineList, MachineState } from "../../core/machines/wire.ts";
import { readUntil } from "../change_commands.ts";
import { say } from "../command.ts";

/** How many seconds a command waits for a machine's first try, as when it has just started the Inbox itself. */
const FIRST_TRY = 3;

export function readMachines(dir: string): Promise<MachineList> {
  return asPerson(dir)("GET /machines");
}

export function settledMachines(dir: string): Promise<MachineList> {
  const isSettled = ({ state, since }: MachineState): boolean =>
    state !== "connecting" || Date.now() - Date.parse(since) > FIRST_TRY * 1000;
  return readUntil(FIRST_TRY, () => readMachines(dir), ({ machines }) => machines.every(isSettled));
}

export function machineLine(machine: MachineState): string {
  const since = `Since ${new Date(machine.since).toLocaleString()}.`;
  return machine.state === "connected" ? `${machine.name} is connected.` : `${awayText(machine)} ${since}`;
}

/** Says which machines a list cannot cover, and resolves with whether it covers all. */
export async function sayWhoIsAway(dir: string): Promise<boolean> {
  const list = await settledMachines(dir);
  const lines = [
    ...problemsOf(list),
    ...list.machines.filter(({ state }) => state !== "connected").map(machineLine),
  ];
  lines.forEach(say);
  return !lines.length;
}

/** The threads of all machines. It says which machines it may lack, and `isWhole` is whether there are none. */
export async function readJoinedList(
  dir: string,
  query: { q?: string; limit: number },
): Promise<{ list: JoinedList; isWhole: boolean }> {
  const seesAll = await sayWhoIsAway(dir);
  const list = await asPerson(dir)("GET /threads", { query: { ...query, short_ids: true, machines: true } });
  const { late } = list;
  if (late.length) say(lateText(late));
  return { list, isWhole: seesAll && !late.length };
}
