/** A bare MCP client, the same for Inbox and for the reference server, so that its own cost is small. */
import { createInterface } from "node:readline";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PROGRAMS } from "../tests/hosts/install.ts";
import type { Sandbox } from "../tests/support/sandbox.ts";

type Result = { isError?: boolean; structuredContent: Record<string, unknown> };

export interface Connected {
  pid: number;
  call(name: string, input: object): Promise<Record<string, unknown>>;
  close(): Promise<unknown>;
}

/** Resolves at the reply to `tools/list`. */
async function launch(box: Sandbox, [program, ...args]: string[], env = {}): Promise<Connected> {
  const child = spawn(program!, args, {
    cwd: box.project,
    env: { ...box.env, ...env },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const close = (): Promise<unknown> => (child.kill("SIGKILL"), exited);
  box.defer(close);
  const asked: ((result: Result) => void)[] = [];
  createInterface(child.stdout).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    asked[id]?.(result);
  });
  const send = (message: object): boolean =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  async function request(method: string, params: object): Promise<Record<string, unknown>> {
    const result = await new Promise<Result>((resolve) =>
      send({ id: asked.push(resolve) - 1, method, params })
    );
    if (!result || result.isError) throw new Error(`${method} failed: ${JSON.stringify(result)}`);
    return result.structuredContent;
  }
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  await request("tools/list", {});
  return { pid: child.pid!, close, call: (name, input) => request("tools/call", { name, arguments: input }) };
}

export function shim(box: Sandbox): Promise<Connected> {
  return launch(box, [...box.command, "mcp"]);
}

export function reference(box: Sandbox, file = join(box.root, "memory.jsonl")): Promise<Connected> {
  return launch(box, ["node", PROGRAMS.reference!], { MEMORY_FILE_PATH: file });
}
