/** pushed.json: hashes of what the notify command was run for, so that a restart repeats none of it. */
import { readFields, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";

const KEPT = 5_000;

export function readPushed(dir: string): Set<unknown> {
  const { pushed } = readFields(pathIn(dir, "pushed"));
  return new Set(Array.isArray(pushed) ? pushed : []);
}

export function writePushed(dir: string, pushed: Set<unknown>): void {
  replaceFile(pathIn(dir, "pushed"), JSON.stringify({ pushed: [...pushed].slice(-KEPT) }), { sync: "none" });
}
