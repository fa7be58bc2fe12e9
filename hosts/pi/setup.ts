import { resolve } from "node:path";
import { expandHome } from "../../system/folders.ts";
import { adapterSetup } from "../adapter_file.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = adapterSetup({
  // Unlike other hosts, Pi expands a ~ there itself.
  folder: () => resolve(expandHome(Deno.env.get("PI_CODING_AGENT_DIR") || "~/.pi/agent")),
  asset: "pi",
  owned: "extensions/inbox.js",
});
