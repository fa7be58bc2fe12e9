// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Reading and writing the files of a test. */
import { join, resolve } from "node:path";

export function read(path) {
  try {
    return Deno.readTextFileSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return "";
    throw error;
  }
}

export function write(path, content, mode?) {
  Deno.mkdirSync(resolve(path, ".."), { recursive: true });
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content, {
    mode,
  });
  return path;
}

/** Every file below a folder. */
export function filesIn(dir) {
  return [...Deno.readDirSync(dir)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(join(dir, name)) : join(dir, name)
  ).sort();
}
