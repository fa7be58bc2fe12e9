import { setupNamed, SETUPS } from "../hosts/host_states.ts";
import { type Args, type Ending, EXIT, UsageError } from "./command.ts";
import { changeHosts } from "./host_changes.ts";

export async function run(args: Args): Promise<Ending> {
  const setups = args.positionals.map((name) => {
    const setup = setupNamed(name);
    if (setup) return setup;
    throw new UsageError(`There is no host "${name}". Use ${SETUPS.map(({ id }) => id).join(", ")}.`);
  });
  return await changeHosts(setups, "disconnected", { dryRun: args.flag("dry-run") }) ? EXIT.ok : EXIT.failure;
}
