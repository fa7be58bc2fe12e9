/** What a permission request asks, as a dialog. Questions and plans come as such requests too. */
import type { Dialog, DialogQuestion } from "../../core/sessions/report.ts";
import { diffOf } from "./diff.ts";
import type { Engine, Fields } from "./engine.ts";

export interface Asked {
  question: string;
  multiSelect?: boolean;
  options: { label: string; description?: string; preview?: string }[];
}

function text(value: unknown): string {
  if (typeof value !== "string") throw new TypeError("A field is not text.");
  return value;
}

function questionOf({ question, multiSelect, options }: Asked): DialogQuestion {
  return {
    prompt: text(question),
    multi: multiSelect === true,
    choices: options.map(({ label, description, preview }) => (
      { label: text(label), description: [description, preview].filter(Boolean).join("\n\n") }
    )),
  };
}

/** The other fields are written as comments, so that a line of a command that imitates one does nothing. */
function permission(title: string, main: string, others: Fields): Dialog {
  const comments = Object.entries(others).filter(([, value]) => value !== undefined)
    .map(([name, value]) => `# ${name}: ${JSON.stringify(value)}`);
  return { kind: "permission", title, detail: [main, comments.join("\n")].filter(Boolean).join("\n\n") };
}

function anyTool(tool: string, input: Fields): Dialog {
  return permission(`Use ${tool}?`, JSON.stringify(input, null, 2), {});
}

async function knownTool($: Engine, tool: string, input: Fields): Promise<Dialog | undefined> {
  switch (tool) {
    case "AskUserQuestion":
      return { kind: "question", questions: (input.questions as Asked[]).map(questionOf) };
    case "ExitPlanMode": {
      // What Claude Code approves is the file.
      const { plan, planFilePath } = input;
      return { kind: "plan", detail: planFilePath ? await $.fs.read(text(planFilePath)) : text(plan) };
    }
    case "Bash": {
      const { command, ...others } = input;
      return permission("Run this command?", text(command), others);
    }
    case "Edit": {
      const { file_path, old_string, new_string, ...others } = input;
      const diff = diffOf(text(file_path), text(old_string), text(new_string));
      return permission("Make this edit?", diff, others);
    }
    case "Write": {
      const { file_path, content, ...others } = input;
      const path = text(file_path);
      const exists = await $.fs.exists(path);
      const diff = diffOf(path, exists ? await $.fs.read(path) : "", text(content));
      return permission(exists ? "Overwrite this file?" : "Create this file?", diff, others);
    }
  }
}

export async function dialogOf($: Engine, tool: string, input: Fields): Promise<Dialog> {
  try {
    return await knownTool($, tool, input) ?? anyTool(tool, input);
  } catch {
    // The input has another shape than Inbox knows, or the file that it replaces cannot be read.
    return { ...anyTool(tool, input), onlyShown: "Inbox cannot read the whole of what it asks." };
  }
}
