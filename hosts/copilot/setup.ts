/** Copilot loads an extension only with a setting that is the person's to turn on. Without it, it gets an MCP server instead. */
import { join } from "node:path";
import { adapterSetup } from "../adapter_file.ts";
import { jsonEntrySetup } from "../json_entry.ts";
import { JsonFile } from "../json_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

const folder = (): string => settingsFolder("COPILOT_HOME", ".copilot");
const settingsPath = (): string => join(folder(), "settings.json");

const extension = adapterSetup({
  folder,
  asset: "copilot",
  owned: "extensions/inbox",
  script: "extension.mjs",
});
const server = jsonEntrySetup({
  path: () => join(folder(), "mcp-config.json"),
  servers: "mcpServers",
  fields: { type: "stdio", tools: ["*"] },
  keepsMode: true,
});

function takesExtensions(): boolean {
  return new JsonFile(settingsPath()).get(["experimental"]) === true;
}

export const setup: Setup = {
  folder,
  launch: () => extension.launch() ?? server.launch(),
  // With both, the model would have each tool twice.
  async connected(prompts) {
    const [used, other] = takesExtensions() ? [extension, server] : [server, extension];
    return new Map([...await used.connected(prompts), ...other.disconnected()]);
  },
  disconnected: () => new Map([...extension.disconnected(), ...server.disconnected()]),
  byHand: (prompts) => takesExtensions() ? undefined : server.byHand?.(prompts),
  obstacle: () => takesExtensions() ? undefined : server.obstacle?.(),
  hasToolsOnly: () => !takesExtensions(),
  caveat: () =>
    takesExtensions()
      ? "Copilot asks at each start whether to give the extension elevated permissions, and can remember that for a folder."
      : `For wakes and prompts, set "experimental": true in ${settingsPath()}, then connect it again. ` +
        "Until then it asks before each call, unless it runs with --allow-tool inbox.",
};
