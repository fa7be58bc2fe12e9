import { delimiter, isAbsolute, join } from "node:path";

/** Where a program is on the PATH. A Windows batch file does not count: a shell would read its arguments. */
export function onPath(name: string): string | undefined {
  const file = Deno.build.os === "windows" ? `${name}.exe` : name;
  return (Deno.env.get("PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file)).find((path) => {
      try {
        return Deno.statSync(path).isFile;
      } catch {
        // It is not there, or this user may not enter the folder.
        return false;
      }
    });
}
