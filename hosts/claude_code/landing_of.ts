import type { Engine } from "./engine.ts";

/**
 * Where an absolute path leads. A file that is yet to be made lands in the folder that its parent leads to. Unlike
 * `realPath`, this need not follow a link whose target is missing, since Claude Code refuses to write through one.
 */
export async function landingOf($: Engine, path: string): Promise<string> {
  const [, parent, name] = /^(.+)([\\/][^\\/]+)$/s.exec(path) ?? [];
  const found = await $.fs.stat(path, { resolve: true }).catch(() => undefined);
  return found?.realPath ?? (parent ? await landingOf($, parent) + name : path);
}
