/** What a permission request asks, as a dialog. Questions and plans come as such requests too. */
import type { Dialog, DialogQuestion } from "../../core/sessions/report.ts";
import { fieldNotes, linkNotes } from "../card.ts";
import { commandCard } from "./command_card.ts";
import {
  type Described,
  type Engine,
  type Event,
  type Fields,
  fileOf,
  text,
  type Verdict,
} from "./engine.ts";
import { editCard, notebookCard, writeCard } from "./file_cards.ts";
import { landingOf } from "./landing_of.ts";
import { reasonNotes } from "./reasons.ts";

const UNREADABLE = "Inbox cannot read the whole of what it asks.";
const SKILL = "A skill can let tools run unasked, and Claude Code does not tell Inbox which.";
const UNKNOWN_SCRIPT = "Claude Code does not tell Inbox which script this workflow runs.";
const WORKFLOW_COST = "A workflow can run many subagents at once, which counts against your usage limit.";

export interface Asked {
  question: string;
  header?: string;
  multiSelect?: boolean;
  options: { label: string; description?: string; preview?: string }[];
}

function questionOf({ question, header, multiSelect, options, ...others }: Asked): DialogQuestion {
  return {
    prompt: [header ? `${header}: ${text(question)}` : text(question), ...fieldNotes(others)].join("\n"),
    multi: multiSelect === true,
    choices: options.map(({ label, description, preview, ...more }) => (
      {
        label: text(label),
        description: [description, preview, ...fieldNotes(more)].filter(Boolean).join("\n\n"),
      }
    )),
  };
}

async function planCard($: Engine, input: Fields): Promise<Dialog> {
  // What Claude Code approves is the file, and it ignores `allowedPrompts`.
  const { plan, planFilePath, allowedPrompts: _ignored, ...others } = input;
  const detail = planFilePath ? await $.fs.read(text(planFilePath)) : text(plan);
  return { kind: "plan", detail, notes: fieldNotes(others) };
}

function anyTool(tool: string, input: Fields, ...notes: string[]): Dialog {
  return { kind: "permission", title: `Use ${tool}?`, detail: JSON.stringify(input, null, 2), notes };
}

async function workflowCard($: Engine, input: Fields): Promise<Dialog> {
  // Claude Code ignores the title and the description, and takes both from the script.
  const { script, scriptPath, name, title: _title, description: _description, ...others } = input;
  if (name || (script && scriptPath)) return { ...anyTool("Workflow", input), onlyShown: UNKNOWN_SCRIPT };
  return {
    kind: "permission",
    title: "Run this workflow?",
    detail: scriptPath ? await $.fs.read(text(scriptPath)) : text(script),
    notes: [WORKFLOW_COST, ...fieldNotes({ scriptPath, ...others })],
  };
}

function descriptionNotes(all: Described[], wanted: unknown): string[] {
  const { description } = all.find(({ name }) => name === wanted) ?? {};
  return description ? [`It describes itself so: ${description}`] : [];
}

async function cardOf($: Engine, tool: string, input: Fields): Promise<Dialog> {
  switch (tool) {
    case "AskUserQuestion":
      return { kind: "question", questions: (input.questions as Asked[]).map(questionOf) };
    case "ExitPlanMode":
      return await planCard($, input);
    case "Bash":
    case "PowerShell":
      return await commandCard($, input);
    case "Edit":
      return await editCard($, input);
    case "Write":
      return await writeCard($, input);
    case "NotebookEdit":
      return await notebookCard($, input);
    case "Workflow":
      return await workflowCard($, input);
    case "Skill":
      return {
        ...anyTool(tool, input, ...descriptionNotes(await $.command.list(), input.skill)),
        onlyShown: SKILL,
      };
    default:
      return anyTool(
        tool,
        input,
        ...tool.startsWith("mcp__") ? descriptionNotes(await $.tool.list(), tool) : [],
      );
  }
}

/** Notes on where a call acts: the file that its path leads to for a file tool, and otherwise its folder. */
async function placeNotes(
  $: Engine,
  { cwd, mcp_server, tool_name = "", tool_input = {} }: Event,
  reason = "",
): Promise<string[]> {
  if (mcp_server) return fieldNotes({ server: mcp_server });
  const path = fileOf(tool_name, tool_input);
  if (path === undefined) return [`It runs in ${cwd}.`];
  const landing = await landingOf($, path);
  // Claude Code's reason names only a link that leads out of the project, and only as it was when it asked.
  return reason.includes(`symlink to ${landing},`) ? [] : linkNotes(path, landing);
}

export async function dialogOf($: Engine, event: Event, verdict?: Verdict): Promise<Dialog> {
  const { tool_name: tool = "a tool", tool_input: input = {} } = event;
  // This fails where the input has another shape than Inbox knows, or a file that it names cannot be read.
  const card = await cardOf($, tool, input).catch(() => ({ ...anyTool(tool, input), onlyShown: UNREADABLE }));
  if (card.kind !== "permission") return card;
  const place = await placeNotes($, event, verdict?.reason);
  return { ...card, notes: [...reasonNotes(verdict), ...place, ...card.notes ?? []] };
}
