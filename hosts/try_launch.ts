/** Starts a host's configured command as the host would, to see that it lists the tools. */
import { messageOf } from "../core/errors.ts";
import { fieldsOf } from "../core/input.ts";
import { oneLine } from "../core/text.ts";
import type { Launch } from "./shim_client.ts";

const TIMEOUT = 20_000;

/** A shim starts the Inbox and registers its session only after `initialize`, so that is left out. */
const LIST_TOOLS = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`;

/** Resolves with the reason why the command lists no tools, or with undefined if it does list them. */
export async function tryLaunch({ command: [program, ...args], env }: Launch): Promise<string | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT);
  try {
    const child = new Deno.Command(program, {
      args,
      env,
      signal,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // A program that has ended reads nothing, and its stderr says why.
    new Blob([LIST_TOOLS]).stream().pipeTo(child.stdin).catch(() => {});
    const [stdout, stderr, { code }] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.status,
    ]);
    if (signal.aborted) return `it did not answer in ${TIMEOUT / 1000} s`;
    const { tools } = fieldsOf(JSON.parse(/^\{.*\}$/m.exec(stdout)?.[0] ?? "{}").result);
    if (Array.isArray(tools) && tools.some((tool) => fieldsOf(tool).name === "send_message")) {
      return undefined;
    }
    // deno-lint-ignore no-control-regex
    return oneLine(stderr.replace(/\x1b\[\d*(;\d+)*m/g, ""), 300) ||
      `it ended with code ${code}, and listed no tools`;
  } catch (error) {
    return messageOf(error);
  }
}
