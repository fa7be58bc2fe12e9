import { callAsPerson } from "../client/person.ts";
import type { DeviceList } from "../core/machines/wire.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, print, printJson, say } from "./command.ts";

export async function run(args: Args): Promise<Ending> {
  const found = await callAsPerson<DeviceList>(dataDir(), "devices");
  const lines = found.devices.map(({ id, name, origin, last_seen }) =>
    `${id}  ${name}  ${origin}  last seen ${new Date(last_seen).toLocaleString()}`
  );
  if (args.flag("json")) printJson(found);
  else if (lines.length) print([...lines, `Their port is ${found.port}.`].join("\n"));
  else say('No device is paired. "inbox pair https://NAME" pairs one.');
  return EXIT.ok;
}
