import { hostStates } from "../../hosts/host_states.ts";
import { hostNamed, HOSTS } from "../../hosts/hosts.ts";
import { launchOf } from "../../hosts/launch.ts";
import { warmUp } from "../../system/program.ts";
import { type Args, type Ending, EXIT, print, say, UsageError } from "../command.ts";
import { changeHosts, hostLines } from "../host_changes.ts";
import { hasTerminal, loadPrompts } from "../interactive/load_prompts.ts";

const NEXT = `
Restart the agent, then try this prompt:
  Ask me in the Inbox whether this works, and tell me what I answer.`;

const STORED = `
Inbox stores what you type into its sessions and the last words of each turn, in the data folder, until you delete the conversation.`;

const KEY_WARNING = `
Whoever has your Inbox key can answer a prompt, and so allow a command. --watch-only switches that off.`;

function printSnippet(): void {
  const { command: [command, ...args], env } = launchOf("mcp");
  say("For any other MCP client, add this to its settings:");
  print(`{ "mcpServers": { "inbox": ${JSON.stringify({ command, args, env })} } }`);
}

/** Lists the hosts, and in a terminal returns the ones that the person chooses. */
async function offer(): Promise<string[]> {
  const states = await hostStates();
  print(["Agents:", ...hostLines(states), ""].join("\n"));
  printSnippet();
  const open = states.filter(({ state }) => ["not_connected", "outdated", "moved"].includes(state));
  if (!open.length || !hasTerminal()) return [];
  const { multiselect } = await loadPrompts();
  const hosts = open.map(({ host }) => host);
  const chosen = await multiselect({
    message: "Connect these?",
    options: hosts.map((value) => ({ value })),
    initialValues: hosts,
    required: false,
  });
  return Array.isArray(chosen) ? chosen : [];
}

export async function run(args: Args): Promise<Ending> {
  const [watches, answers] = [args.flag("watch-only"), args.flag("answer-prompts")];
  if (watches && answers) throw new UsageError("Give --watch-only or --answer-prompts, not both.");
  const names = args.positionals.length ? args.positionals : await offer();
  if (!names.length) return EXIT.ok;
  const dryRun = args.flag("dry-run");
  const worked = await changeHosts(
    HOSTS.filter((host) => names.some((name) => hostNamed(name) === host)),
    "connected",
    { dryRun, prompts: watches ? "watch" : answers ? "answer" : undefined },
  );
  const others = names.filter((name) => !hostNamed(name));
  const unknown = others.filter((name) => name !== "other");
  if (others.length) {
    if (unknown.length) {
      say(
        `Inbox connects ${HOSTS.map(({ id }) => id).join(", ")} by itself, but not ${unknown.join(", ")}.`,
      );
    }
    printSnippet();
  }
  if (!worked) return EXIT.failure;
  if (!dryRun) {
    await warmUp();
    // An unknown name may be a slip of the finger, which connected nothing.
    if (!unknown.length) say(NEXT);
    if (names.some((name) => Object.keys(hostNamed(name)?.abilities.prompts ?? {}).length)) say(STORED);
    if (!watches && names.some((name) => hostNamed(name)?.abilities.prompts.permission)) say(KEY_WARNING);
  }
  return EXIT.ok;
}
