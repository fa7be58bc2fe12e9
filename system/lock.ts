import { FILE_MODE, ifExists } from "./files.ts";

/** A kernel lock on a file. A crash frees it, so it never goes stale. */
export class Lock implements Disposable {
  readonly #inode: number | null;

  private constructor(readonly path: string, readonly file: Deno.FsFile) {
    this.#inode = file.statSync().ino;
  }

  /** The lock, or null when another holds it. */
  static try(path: string): Lock | null {
    const lock = new Lock(
      path,
      Deno.openSync(path, { read: true, write: true, create: true, mode: FILE_MODE }),
    );
    if (lock.file.tryLockSync(true) && lock.intact()) return lock;
    lock.file.close();
    return null;
  }

  /** False once the file was removed or replaced: another process can then lock the same path. */
  intact(): boolean {
    return ifExists(() => Deno.statSync(this.path))?.ino === this.#inode;
  }

  [Symbol.dispose](): void {
    using file = this.file;
    // Closing alone leaves it locked while a child that is being started still has a copy of the handle.
    // Windows gives a child no such copy.
    if (Deno.build.os !== "windows") file.unlockSync();
  }
}
