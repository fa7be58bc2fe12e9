#!/usr/bin/env -S NODE_OPTIONS=--no-warnings node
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

// A preload that is meant for the person's own project would stop Deno. This file's first line keeps it from Node.
const env = { ...process.env, NODE_OPTIONS: "" };
const [deno, config, main] = [findDeno(), ["--config", join(root, "deno.json")], join(root, "main.ts")];
const child = spawn(deno, ["run", "-q", "--no-prompt", ...config, "-P", main, ...process.argv.slice(2)], {
  env,
  stdio: "inherit",
});

// A run that lasts 0.7 s checks whether libraries are still missing, and says so.
setTimeout(() => {
  const look = [
    "install",
    "--cached-only",
    ...config,
    "--entrypoint",
    main,
    join(root, "server", "worker.ts"),
  ];
  spawn(deno, look, { env, stdio: "ignore" }).on("exit", (code) => {
    if (code) console.error("inbox: Downloading its libraries, which only a first run does.");
  }).unref();
}, 700).unref();

/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
// On Windows the console tells the child itself, and `kill` would end it at once.
for (const signal of signals) process.on(signal, () => platform === "win32" || child.kill(signal));
child.on("error", (error) => fail(`Cannot run Deno: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
});
