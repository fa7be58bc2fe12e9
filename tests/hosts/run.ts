/** Installs the hosts, then runs their tests. */
import { testIsolated } from "../support/isolated.ts";
import { needSsh } from "../support/sshd.ts";
import { installHosts } from "./install.ts";

if (Deno.build.os !== "linux") throw new Error("The host tests need Linux, for its namespaces.");
await needSsh();
await installHosts(["pi", "opencode1", "opencode2", "claude", "codex", "copilot", "gemini", "qwen"]);
await testIsolated(import.meta.dirname);
