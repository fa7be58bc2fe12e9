/** devices.json: the port that the devices' proxy points at. */
import { readFields, replaceSmallFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { isPort } from "./registry.ts";

export function readDevicePort(dir: string): number | undefined {
  const { port } = readFields(pathIn(dir, "devices"));
  return isPort(port) ? port : undefined;
}

export function writeDevicePort(dir: string, port: number | undefined): void {
  replaceSmallFile(pathIn(dir, "devices"), `${JSON.stringify({ port })}\n`);
}
