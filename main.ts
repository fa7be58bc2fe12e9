import { runCommand } from "./cli/dispatch.ts";

await runCommand(Deno.args);
