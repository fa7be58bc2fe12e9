/** A tool call as a step. The hosts name their tools differently, and the person should read the same words for all of them. */
import type { StepNews } from "../agent/sessions/protocol.ts";
import { fieldsOf, textOf } from "../core/input.ts";

const PATH_FIELDS = ["file_path", "filePath", "path", "notebook_path"];

/** By the tool's name: the verb, and the fields of its input that can hold the object. */
const VERBS: [tool: RegExp, verb: string, fields: string[]][] = [
  [/^(bash|shell|powershell)$/i, "Running", ["command"]],
  [/^(read|view)$/i, "Reading", PATH_FIELDS],
  [/^(edit|multiedit|notebookedit)$/i, "Editing", PATH_FIELDS],
  [/^(write|create)$/i, "Writing", PATH_FIELDS],
  [/^(grep|rg|glob|find|web_?search)$/i, "Searching for", ["pattern", "query"]],
  [/^web_?fetch$/i, "Fetching", ["url"]],
  [/^(task|agent|subagent)$/i, "Delegating:", ["description"]],
];

export function toolStep(id: string, tool: string, input: unknown): StepNews {
  const fields = fieldsOf(input);
  const [, verb, names = []] = VERBS.find(([pattern]) => pattern.test(tool)) ?? [];
  const object = names.map((name) => textOf(fields[name])).find(Boolean);
  const lines = Object.entries(fields).map(([name, value]) =>
    `${name}: ${textOf(value) ?? JSON.stringify(value)}`
  );
  return {
    id,
    title: object ? `${verb} ${object}` : `Using ${tool}`,
    input: textOf(input) ?? lines.join("\n"),
    state: "running",
  };
}
