import type { Host } from "../host.ts";
import { readMeta } from "./meta.ts";
import { codexHost } from "./queue.ts";

export const codex: Host = {
  id: "codex",
  title: "Codex",
  program: "codex",
  // It cuts a result at 10,000 tokens, and at as many bytes for a model that it does not know.
  // Its models call tools from a script, and get the turn back without the result after 30 s.
  limits: { result: { bytes: 9_000 }, callSeconds: 28 },
  version: { tested: "0.177.3" },
  // A daemon that remembers the tools starts a later thread's shim only at its first call, so nothing would follow it.
  serverCapabilities: { experimental: { "codex/tool-catalog-cache": { cacheable: false } } },
  readMeta,
  wakeHost: codexHost,
  follow: async (feed, queue) => (await import("./follow.ts")).follow(feed, queue),
  abilities: {
    prompts: { question: "answer", permission: "answer", plan: "answer" },
    condition: "with its daemon",
    controls: ["interrupt", "steps", "commands", "allow_session"],
    resume: ["codex", "resume"],
    // Its daemon starts the shim, and any flag that would pass a variable on makes Codex run without the daemon.
    isFoundByFolder: true,
  },
  loadSetup: () => import("./setup.ts"),
};
