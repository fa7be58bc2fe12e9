/** Measures the built Inbox beside its baselines. With names, it runs only those parts. Linux only. */
import { cpus, totalmem } from "node:os";
import { installHosts } from "../tests/hosts/install.ts";
import { needSsh } from "../tests/support/sshd.ts";
import { endingTurns, manyTurns } from "./conversations.ts";
import { atHundredThousand, besideReference, deleting } from "./history.ts";
import { longTurns } from "./long_turn.ts";
import { overSsh, tenMachines } from "./machines.ts";
import { HEAD } from "./measure.ts";
import { commenting, largeDiff, largeRepository } from "./review.ts";
import { idling, starting, startingWithDecisions, wakingPi, writing } from "./small.ts";
import { changingSessions, showingDialogs, showingSteps } from "./sessions.ts";
import { heavyContent, longThread } from "./window.ts";

const PARTS = {
  starting,
  startingWithDecisions,
  writing,
  besideReference,
  wakingPi,
  atHundredThousand,
  deleting,
  idling,
  longThread,
  showingDialogs,
  showingSteps,
  changingSessions,
  endingTurns,
  manyTurns,
  longTurns,
  heavyContent,
  largeDiff,
  largeRepository,
  commenting,
  tenMachines,
  overSsh,
};

await needSsh();
await installHosts(["reference", "pi", "opencode1", "opencode2", "claude", "codex", "copilot"]);
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${
    Math.round(totalmem() / 2 ** 30)
  } GiB, Deno ${Deno.version.deno}\n\n${HEAD}`,
);
for (const [name, part] of Object.entries(PARTS)) {
  if (!Deno.args.length || Deno.args.includes(name)) await part();
}
Deno.exit();
