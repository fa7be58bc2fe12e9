/** A permission of either OpenCode as a dialog, and the person's answer to it. */
import type { Dialog, DialogAnswer } from "../../core/sessions/report.ts";
import type { ToolInput } from "./tool_inputs.ts";

interface Permission {
  /** Such as "edit", or the name of an MCP tool. */
  action: string;
  /** What OpenCode matches its rules against. Of a command, these are only some pieces. */
  resources: string[];
  diff?: string;
  input?: ToolInput;
}

export function permissionDialog({ action, resources, diff, input }: Permission): Dialog {
  const kind = "permission";
  const isCommand = action === "bash" || action === "shell";
  if (isCommand && typeof input?.command === "string") {
    const where = input.workdir ? ` in ${input.workdir}` : "";
    return { kind, title: `Run this command${where}?`, detail: input.command };
  }
  // A patch can also move a file, which its diff does not show.
  const edit = typeof input?.patchText === "string" ? input.patchText : diff;
  if (action === "edit" && edit) return { kind, title: "Make this edit?", detail: edit };
  const parts = [resources.join("\n"), ...input ? [JSON.stringify(input, null, 2)] : []];
  return {
    kind,
    title: action === "external_directory" ? "Allow access outside the project?" : `Allow ${action}?`,
    detail: parts.join("\n\n"),
    onlyShown: input && !isCommand ? undefined : "OpenCode did not tell the whole of what it asks.",
  };
}

/** With a message the model goes on, and without one its turn ends. */
export function decisionOf(answer: DialogAnswer): { decision: "once" | "reject"; message?: string } {
  if (!("allow" in answer)) throw new Error("A permission is allowed or denied.");
  return answer.allow ? { decision: "once" } : { decision: "reject", message: answer.reason || undefined };
}
