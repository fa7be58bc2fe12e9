import { pathIn } from "./data_dir.ts";
import { readFields, replaceFile } from "../system/files.ts";
import type { Settings } from "../core/requests.ts";

export function readSettings(dir: string): Settings {
  const stored = readFields(pathIn(dir, "settings"));
  return {
    desktop_notifications: stored.desktop_notifications !== false,
    finished_turn_notifications: stored.finished_turn_notifications !== false,
  };
}

export function writeSettings(dir: string, settings: Settings): void {
  replaceFile(pathIn(dir, "settings"), `${JSON.stringify(settings, null, 2)}\n`);
}
