/** Inbox's own version. Processes of different versions do not work together. */
import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

export function isBefore(version: string, other: string): boolean {
  // Every shim compares two equal versions, and would pay 2 MiB for loading the collator.
  return version !== other && version.localeCompare(other, "en", { numeric: true }) < 0;
}
