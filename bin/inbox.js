#!/usr/bin/env node
/** `inbox` from npm: runs main.ts on Deno's own package, and passes stdio, signals and the exit through. */
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const { platform, arch } = process;
const denoPackage = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`inbox: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findDeno() {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve(`${denoPackage}/package.json`));
    return join(folder, platform === "win32" ? "deno.exe" : "deno");
  } catch {
    return fail(`${denoPackage} is not installed. Install Inbox again, without --omit=optional.`);
  }
}

const run = ["run", "-q", "--no-prompt", "--config", join(root, "deno.json"), "-P", join(root, "main.ts")];
const child = spawn(findDeno(), [...run, ...process.argv.slice(2)], { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
// On Windows the console tells the child itself, and `kill` would end it at once.
for (const signal of signals) process.on(signal, () => platform === "win32" || child.kill(signal));
child.on("error", (error) => fail(`Cannot run Deno: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
});
