/** Installs the hosts, then runs their tests. */
import { need } from "../../scripts/test_tools.ts";
import { testIsolated } from "../support/isolated.ts";
import { installHosts } from "./install.ts";

if (Deno.build.os !== "linux") throw new Error("The host tests need Linux, for its namespaces.");
// Only root has the folder of sshd on its PATH.
Deno.env.set("PATH", `${Deno.env.get("PATH")}:/usr/sbin`);
await need({ ssh: "openssh-client", sshd: "openssh-server" });
await installHosts(["pi", "opencode1", "opencode2", "claude", "codex"]);
await testIsolated(import.meta.dirname);
