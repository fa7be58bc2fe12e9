import { hostNamed, HOSTS } from "../../hosts/hosts.ts";
import { type Args, type Ending, EXIT, UsageError } from "../command.ts";
import { changeHosts } from "../host_changes.ts";

export async function run(args: Args): Promise<Ending> {
  const hosts = args.positionals.map((name) => {
    const host = hostNamed(name);
    if (host) return host;
    throw new UsageError(`There is no host "${name}". Use ${HOSTS.map(({ id }) => id).join(", ")}.`);
  });
  return await changeHosts(hosts, "disconnected", { dryRun: args.flag("dry-run") }) ? EXIT.ok : EXIT.failure;
}
