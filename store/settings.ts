import { pathIn } from "./data_dir.ts";
import { readFields, replaceFile } from "../system/files.ts";
import type { Settings } from "../core/requests.ts";

export function readSettings(dir: string): Settings {
  return { desktop_notifications: readFields(pathIn(dir, "settings")).desktop_notifications !== false };
}

export function writeSettings(dir: string, settings: Settings): void {
  replaceFile(pathIn(dir, "settings"), `${JSON.stringify(settings, null, 2)}\n`);
}
