/**
 * "Allow for this session". Claude Code's own session rules last as long as its process, so they reach the sessions that
 * `/clear` and `/resume` open. The mod therefore keeps each grant itself, and none is wider than what Claude Code suggests.
 */
import { fieldsOf } from "../../core/input.ts";
import { type Engine, type Event, type Fields, fileOf, type Suggestion, type Verdict } from "./engine.ts";
import { landingOf } from "./landing_of.ts";
import { asksByDefault, reasonNotes } from "./reasons.ts";

/** A command with nothing in it that a shell would act on: no operator, quote, variable or pattern. */
const PLAIN_COMMAND = /^[\w ./:=+-]+$/;
/** The fields of a command's input that do not change what it may do. */
const INCIDENTAL = ["command", "description", "timeout", "run_in_background"];
const EDITS = ["Edit", "Write", "NotebookEdit"];

interface Call {
  tool: string;
  input: Fields;
  /** The file that it acts on, unless a link or `..` is on the way there. */
  path?: string;
  /** Why Claude Code asks, beyond that nothing allows it. */
  reasons: string;
}

export interface Grant {
  /** All that it allows, as a sentence. */
  scope: string;
  covers(call: Call): boolean;
}

/** What a grant allows, as the words that follow "may". */
type Reach = [words: string, covers: Grant["covers"]];

async function callOf($: Engine, tool: string, input: Fields, verdict?: Verdict): Promise<Call> {
  const path = fileOf(tool, input);
  const isDirect = path && !path.split(/[\\/]/).includes("..") && await landingOf($, path) === path;
  return { tool, input, path: isDirect ? path : undefined, reasons: reasonNotes(verdict).join("\n") };
}

function commandReach({ tool, input }: Call, rules: string[]): Reach {
  const rights = (fields: Fields): string =>
    JSON.stringify(
      Object.entries(fields).filter(([name, value]) => value && !INCIDENTAL.includes(name)).sort(),
    );
  const isAlike = (call: Call): boolean => call.tool === tool && rights(call.input) === rights(input);
  const where = input.dangerouslyDisableSandbox ? "in any folder and outside the sandbox" : "in any folder";
  const start = rules.length === 1 ? /^(.+)[ :]\*$/.exec(rules[0]!)?.[1] : undefined;
  const hasStart = ({ command }: Fields): boolean =>
    typeof command === "string" && PLAIN_COMMAND.test(command) && `${command} `.startsWith(`${start} `);
  return start && hasStart(input)
    ? [`run "${start}" with any plain arguments, ${where},`, (call) => isAlike(call) && hasStart(call.input)]
    : [
      `run exactly this command, ${where},`,
      (call) => isAlike(call) && call.input.command === input.command,
    ];
}

function hostOf({ input }: Call): string | undefined {
  try {
    return new URL(`${input.url}`).hostname;
  } catch {
    // What is no address has no host to allow.
    return undefined;
  }
}

function reachOf(asked: Call, suggestions: Suggestion[]): Reach | undefined {
  const { tool, path } = asked;
  if (EDITS.includes(tool)) {
    if (!path || !suggestions.some(({ mode }) => mode === "acceptEdits")) return undefined;
    return [`change ${path} in any way`, (call) => EDITS.includes(call.tool) && call.path === path];
  }
  const rules = suggestions.filter(({ type, behavior }) => type === "addRules" && behavior === "allow")
    .flatMap(({ rules = [] }) => rules).filter(({ toolName }) => toolName === tool)
    .map(({ ruleContent = "" }) => ruleContent);
  if (!rules.length) return undefined;
  if (tool === "Bash" || tool === "PowerShell") return commandReach(asked, rules);
  if (tool === "Read" && path) {
    const folder = path.replace(/[^\\/]*$/, "");
    if (!rules.includes(`/${folder}**`)) return undefined;
    return [`read any file under ${folder}`, (call) => call.tool === tool && !!call.path?.startsWith(folder)];
  }
  if (tool === "WebFetch" && rules.includes(`domain:${hostOf(asked)}`)) {
    return [
      `fetch any page from ${hostOf(asked)}`,
      (call) => call.tool === tool && hostOf(call) === hostOf(asked),
    ];
  }
  return rules.includes("") ? [`use ${tool} with any input`, (call) => call.tool === tool] : undefined;
}

/** The grant to offer with a permission request, if there is one. */
export async function grantFor($: Engine, request: Event, verdict?: Verdict): Promise<Grant | undefined> {
  const { tool_name = "", tool_input = {}, permission_suggestions, permission_mode } = request;
  // While planning, Claude Code does not let a mod allow a change.
  if (!asksByDefault(verdict) || permission_mode === "plan") return undefined;
  const asked = await callOf($, tool_name, tool_input, verdict);
  const [words, covers] = reachOf(asked, permission_suggestions ?? []) ?? [];
  return covers && {
    scope: `Until this session ends, it and its subagents may ${words} without asking.`,
    // Another reason is a warning that the person has not seen.
    covers: (call) => call.reasons === asked.reasons && covers(call),
  };
}

/** Whether one of the grants covers the call of a `tool.check`. */
export async function isGranted(
  $: Engine,
  grants: Grant[],
  check: Event,
  verdict: Verdict,
): Promise<boolean> {
  if (!grants.length) return false;
  const call = await callOf($, check.tool ?? "", fieldsOf(check.input), verdict);
  return grants.some(({ covers }) => covers(call));
}
