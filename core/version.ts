/** Inbox's own version. Processes of different versions do not work together. */
import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

export function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}
