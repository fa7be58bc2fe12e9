import { asPerson } from "../../client/person.ts";
import type { Device } from "../../core/machines/wire.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, print, printJson, say } from "../command.ts";

function lineOf({ id, name, origin, last_seen }: Omit<Device, "origin"> & { origin?: string }): string {
  const seen = `last seen ${new Date(last_seen).toLocaleString()}`;
  return `  ${[id, name, origin, seen].filter(Boolean).join("  ")}`;
}

export async function run(args: Args): Promise<void> {
  const found = await asPerson(dataDir())("GET /devices");
  const { browsers, devices, port } = found;
  if (args.flag("json")) printJson(found);
  else {
    if (browsers.length) print(["Browsers:", ...browsers.map(lineOf)].join("\n"));
    if (devices.length) print([`Devices, on port ${port}:`, ...devices.map(lineOf)].join("\n"));
    else say('No device is paired. "inbox pair https://NAME" pairs one.');
  }
}
