/** A WebSocket to Codex's daemon. Its Unix socket is outside Inbox's permissions, so Codex's own proxy carries the bytes. */
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
// @ts-types="@types/ws"
import WebSocket from "ws";
import type { Command } from "../../system/program.ts";

/** The proxy only connects to a daemon that runs, and starts none. */
export function openSocket([program, ...args]: Command): WebSocket {
  const proxy = new Deno.Command(program, {
    args: [...args, "app-server", "proxy"],
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
    // Codex signals the shim's whole group to end, and the shim has yet to ask why. The proxy ends with its input.
    detached: true,
  }).spawn();
  const pipe = Duplex.fromWeb({ readable: proxy.stdout, writable: proxy.stdin } as never);
  return new WebSocket("ws://localhost/", {
    createConnection: () => pipe as Socket,
    perMessageDeflate: false,
  });
}
