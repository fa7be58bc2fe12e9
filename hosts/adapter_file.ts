/** The hosts that are connected by files which are wholly Inbox's own. */
import { join } from "node:path";
import { loadAssets } from "../system/program.ts";
import { listDir, readText } from "../system/files.ts";
import type { Launch } from "./shim_client.ts";
import { launchOf, settingsFolder, type Setup } from "./setup.ts";

const HEADER = '// Written by "inbox connect", which replaces it. "inbox disconnect" removes it.';

interface Adapter extends Pick<Setup, "id" | "title" | "program" | "folder"> {
  asset: string;
  /** In the host's folder: what Inbox owns, and if that is a folder, its adapter and other files. */
  owned: string;
  script?: string;
  others?: Record<string, object>;
}

function adapterSetup({ asset, owned, script = "", others = {}, ...host }: Adapter): Setup {
  const path = (name = ""): string => join(host.folder(), owned, name);
  const installed = (): string | undefined => readText(path(script));
  const isOurs = (): boolean => installed()?.includes(HEADER) ?? false;
  return {
    ...host,
    launch(): Launch | undefined {
      const json = isOurs() && /^const INBOX = (.*);\r?$/m.exec(installed() ?? "")?.[1];
      return json ? JSON.parse(json) : undefined;
    },
    async connected() {
      const taken = !isOurs() &&
        [script, ...Object.keys(others), ...(script && ["SKILL.md"])].map(path).find(readText);
      if (taken) throw new Error(`${taken} is not Inbox's. Move it away, then try again.`);
      const code = (await loadAssets("adapters"))[asset];
      return new Map([
        [path(script), `${HEADER}\nconst INBOX = ${JSON.stringify(launchOf("link"))};\n${code}`],
        ...Object.entries(others).map(([name, json]) => [path(name), `${JSON.stringify(json)}\n`] as const),
      ]);
    },
    disconnected() {
      const own = isOurs() ? [script, ...Object.keys(others)].map(path) : [];
      // Claude Code puts its types beside a mod. Any other file there is the person's, and keeps the folder.
      const known = [...own, path("tsconfig.json"), path(".claude-plugin/types")];
      const holdsMore = (entry: string): boolean =>
        !known.includes(entry) &&
        (!Deno.lstatSync(entry).isDirectory ||
          listDir(entry).some(({ name }) => holdsMore(join(entry, name))));
      return new Map((own.length && !holdsMore(path()) ? [path()] : own).map((each) => [each, null]));
    },
  };
}

export const claudeCode: Setup = adapterSetup({
  id: "claude-code",
  title: "Claude Code",
  program: "claude",
  folder: () => settingsFolder("CLAUDE_CONFIG_DIR", ".claude"),
  asset: "claude_code.js",
  owned: "skills/inbox",
  script: "hooks/mod.js",
  others: {
    "hooks/hooks.json": { modules: ["./mod.js"] },
    ".claude-plugin/plugin.json": { name: "inbox", version: "1.0.0", description: "Asks you in your Inbox" },
  },
});

export const openCode: Setup = adapterSetup({
  id: "opencode",
  title: "OpenCode",
  program: "opencode",
  folder: () => join(settingsFolder("XDG_CONFIG_HOME", ".config"), "opencode"),
  asset: "opencode.js",
  owned: "plugins/inbox.js",
});

export const pi: Setup = adapterSetup({
  id: "pi",
  title: "Pi",
  program: "pi",
  folder: () => settingsFolder("PI_CODING_AGENT_DIR", ".pi", "agent"),
  asset: "pi.js",
  owned: "extensions/inbox.js",
});
