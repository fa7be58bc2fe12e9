/** The set-up of a host that is connected by an adapter: files that are wholly Inbox's own. */
import { join } from "node:path";
import { loadAssets } from "../system/program.ts";
import { listDir, readText } from "../system/files.ts";
import type { Launch } from "./shim_client.ts";
import { launchOf } from "./launch.ts";
import type { Setup } from "./setup.ts";

const HEADER = '// Written by "inbox connect", which replaces it. "inbox disconnect" removes it.';

interface AdapterFiles extends Pick<Setup, "folder"> {
  /** The adapter's folder in hosts/, which is also the name of its bundle. */
  asset: string;
  /** The file or folder that Inbox owns in the host's folder. */
  owned: string;
  /** If `owned` is a folder, these are the adapter's path in it and the JSON files to write beside the adapter. */
  script?: string;
  others?: Record<string, object>;
  /** Files in that folder which show that somebody else has taken its name. */
  foreign?: string[];
  /** Files that the host itself adds to that folder, and that go with it. */
  generated?: string[];
}

export function adapterSetup(files: AdapterFiles): Setup {
  const { folder, asset, owned, script = "", others = {}, foreign = [], generated = [] } = files;
  const path = (name = ""): string => join(folder(), owned, name);
  const installed = (): string | undefined => readText(path(script));
  const isOurs = (): boolean => installed()?.includes(HEADER) ?? false;
  function launch(): Launch | undefined {
    const json = isOurs() && /^const INBOX = (.*);\r?$/m.exec(installed() ?? "")?.[1];
    return json ? JSON.parse(json) : undefined;
  }
  return {
    folder,
    launch,
    async connected(prompts) {
      const taken = !isOurs() &&
        [script, ...Object.keys(others), ...foreign].map(path).find(readText);
      if (taken) throw new Error(`${taken} is not Inbox's. Move it away, then try again.`);
      const code = (await loadAssets("adapters"))[asset];
      return new Map([
        [
          path(script),
          `${HEADER}\nconst INBOX = ${
            JSON.stringify(launchOf("link", { prompts, current: launch() }))
          };\n${code}`,
        ],
        ...Object.entries(others).map(([name, json]) => [path(name), `${JSON.stringify(json)}\n`] as const),
      ]);
    },
    disconnected() {
      const own = isOurs() ? [script, ...Object.keys(others)].map(path) : [];
      // Any other file there is the person's, and keeps the folder.
      const known = [...own, ...generated.map(path)];
      const holdsMore = (entry: string): boolean =>
        !known.includes(entry) &&
        (!Deno.lstatSync(entry).isDirectory ||
          listDir(entry).some(({ name }) => holdsMore(join(entry, name))));
      return new Map((own.length && !holdsMore(path()) ? [path()] : own).map((each) => [each, null]));
    },
  };
}
