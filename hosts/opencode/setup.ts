import { join } from "node:path";
import { adapterSetup } from "../adapter_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = adapterSetup({
  // Version 2 reads that folder in place of the usual one, and version 1 beside it.
  folder: () =>
    Deno.env.get("OPENCODE_CONFIG_DIR")
      ? settingsFolder("OPENCODE_CONFIG_DIR")
      : join(settingsFolder("XDG_CONFIG_HOME", ".config"), "opencode"),
  asset: "opencode",
  owned: "plugins/inbox.js",
});
