/** The disk as an adapter reads it, inside a host that has Node's APIs. */
import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { type Disk, realPath } from "../system/files.ts";

export const nodeDisk: Disk = {
  realPathSync: realpathSync.native,
  readLinkSync: readlinkSync,
  readFileSync,
  lstatSync: (path) => ({ isSymlink: lstatSync(path).isSymbolicLink() }),
  statSync(path) {
    const info = statSync(path);
    return { isFile: info.isFile(), size: info.size };
  },
};

/** Where a write to this path lands. */
export function landingOf(path: string): string {
  try {
    return realPath(path, nodeDisk);
  } catch {
    // The host cannot follow this path either, as with a circle of links, so its write will fail.
    return path;
  }
}
