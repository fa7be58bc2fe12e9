/** Reads the command line, runs the command, and turns an error into a message and an exit code. */
import { messageOf } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import { Args, type CommandSpec, type Ending, EXIT, print, say, UsageError } from "./command.ts";
import { COMMANDS } from "./command_table.ts";

async function parse(args: string[], { options = {} }: CommandSpec): Promise<Args> {
  // An agent's launch has no arguments, and so does not pay for node:util.
  if (!args.length) return new Args({}, []);
  const { parseArgs } = await import("node:util");
  const declared = Object.keys(options).map((option) => {
    const [name = "", value] = option.slice(2).split(" ");
    return [name, value ? { type: "string", multiple: true } : { type: "boolean" }] as const;
  });
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        ...Object.fromEntries(declared),
        help: { type: "boolean", short: "h" },
        version: { type: "boolean" },
      },
    });
    return new Args(values, positionals);
  } catch (error) {
    throw new UsageError(`${messageOf(error).split(/\.(?:\s|$)/)[0]}.`);
  }
}

async function run(name: string, rest: string[], isHelpCommand: boolean): Promise<Ending> {
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!spec) throw new UsageError(`There is no command "${name}".`);
  const args = await parse(rest, spec);
  if (args.flag("help") || args.flag("version")) {
    print(args.flag("help") ? (await import("./print/help.ts")).helpText(name, spec) : `inbox ${VERSION}`);
    // For `confirm`, 0 means Yes, and a prompt from a variable can look like a flag.
    return name === "confirm" && !isHelpCommand ? EXIT.usage : EXIT.ok;
  }
  const [shown, least, most] = spec.positionals ?? ["", 0, 0];
  if (args.positionals.length > most) {
    throw new UsageError(`Unexpected argument "${args.positionals[most]}".`);
  }
  if (args.positionals.length < least) throw new UsageError(`Missing ${shown}.`);
  using _note = spec.startsInbox ? (await import("./print/indexing_note.ts")).noteIndexing() : null;
  return await (await spec.load()).run(args, COMMANDS) ?? EXIT.ok;
}

export async function runCommand(argv: string[]): Promise<void> {
  const isHelpCommand = argv[0] === "help";
  if (isHelpCommand) argv = [...argv.slice(1), "--help"];
  const [first = ""] = argv;
  const name = first.startsWith("-") ? "" : first;
  let ending: Ending;
  try {
    ending = await run(name, argv.slice(name ? 1 : 0), isHelpCommand);
  } catch (error) {
    const help = `inbox ${name && Object.hasOwn(COMMANDS, name) ? `${name} ` : ""}--help`;
    say(`inbox: ${messageOf(error)}${error instanceof UsageError ? ` See "${help}".` : ""}`);
    ending = error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
  if (ending !== "stay") Deno.exit(ending);
}
