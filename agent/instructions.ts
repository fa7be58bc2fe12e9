/** What a session is told at its start. The decisions come straight from their file, so that no start waits for the server. */
import { decisionsInstruction } from "../core/decisions.ts";
import { messageOf } from "../core/errors.ts";
import { INSTRUCTIONS } from "../core/tools/specs.ts";
import { ownedIn } from "../store/data_dir.ts";
import { decisionLines, isDecision } from "../store/decisions_file.ts";

function decisionsOf(dir: string, root: string): string {
  const read = (folder: string) => decisionLines(dir, folder).filter(isDecision);
  const folder = ownedIn(dir, "projects").find((each) => read(each).find(Boolean)?.project.root === root);
  return folder ? decisionsInstruction(read(folder)) : "";
}

export function instructionsFor(dir: string, root: () => string): string {
  try {
    return [INSTRUCTIONS, decisionsOf(dir, root())].filter(Boolean).join("\n\n");
  } catch (error) {
    console.error(`inbox: failed to read the decisions: ${messageOf(error)}`);
    return INSTRUCTIONS;
  }
}
