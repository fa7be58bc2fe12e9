import { adapterSetup } from "../adapter_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = adapterSetup({
  folder: () => settingsFolder("PI_CODING_AGENT_DIR", ".pi", "agent"),
  asset: "pi",
  owned: "extensions/inbox.js",
});
