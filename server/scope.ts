/** Starts a Worker that can read and write the data folder, use 127.0.0.1, and nothing else. */
export function scopedWorker(module: URL | string, dir: string): Worker {
  return new Worker(module, {
    type: "module",
    deno: {
      permissions: {
        read: [dir],
        write: [dir],
        net: ["127.0.0.1"],
        env: false,
        run: false,
        sys: false,
        ffi: false,
        import: false,
      },
    },
  });
}
