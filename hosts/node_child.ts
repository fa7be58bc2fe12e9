/** The shim as a child of a host that has Node's APIs. It ends with its stdin, so it never outlives the host. */
import { spawn } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import process from "node:process";
import type { Launch, Platform } from "./shim_client.ts";

declare const INBOX: Launch;

export const nodeChild: Pick<Platform, "open" | "sleep"> = {
  open({ data, closed }) {
    const [program, ...args] = INBOX.command;
    const child = spawn(program, args, {
      env: { ...process.env, ...INBOX.env },
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
    });
    child.on("error", closed).on("close", closed);
    child.stdin?.on("error", () => {});
    child.stdout?.setEncoding("utf8").on("data", data);
    function send(text: string): void {
      // Each write wakes the shim, which costs the host more than the text does, so lines that come together go together.
      child.stdin?.cork();
      child.stdin?.write(text);
      process.nextTick(() => child.stdin?.uncork());
    }
    return { send, close: () => child.stdin?.end() };
  },
  sleep: (milliseconds) => setTimeout(milliseconds, undefined, { ref: false }),
};
