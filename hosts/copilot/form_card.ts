/** One of Copilot's forms as questions, and the person's answers as its values. */
import type { Dialog, QuestionAnswer } from "../../core/sessions/report.ts";
import { answerStrings } from "../answer_strings.ts";
import { fieldNotes } from "../card.ts";
import type { Events, Field } from "./api.ts";

/** Each choice's value, by its label. */
function choicesOf(field: Field): Map<string, unknown> {
  if (field.type === "boolean") return new Map([["Yes", true], ["No", false]]);
  const { enum: values = [], enumNames, oneOf, anyOf } = field.items ?? field;
  const options = oneOf ?? anyOf ?? values.map((value, i) => ({ const: value, title: enumNames?.[i] }));
  const labels = options.map((option) => option.title || option.const);
  // Choices that share a title would otherwise show as one, which stands for the last of them.
  const isShared = (label?: string): boolean => labels.filter((each) => each === label).length > 1;
  return new Map(options.map(({ title, const: value }) => [
    !title ? value : isShared(title) ? `${title} (${value})` : title,
    value,
  ]));
}

/** The parts of a field that its question or its choices already show. */
const SHOWN = ["title", "description", "enum", "enumNames", "oneOf", "anyOf", "items"];

function hintOf({ type, minimum, maximum, default: given, ...others }: Field): string {
  const facts = { "at least": minimum, "at most": maximum, "by default": given };
  return [
    ...type === "integer" || type === "number" ? ["a number"] : [],
    ...Object.entries(facts).flatMap(([fact, value]) => value === undefined ? [] : `${fact} ${value}`),
    ...fieldNotes(Object.fromEntries(Object.entries(others).filter(([name]) => !SHOWN.includes(name)))),
  ].join(", ");
}

export function formCard(
  { message, elicitationSource, url, requestedSchema }: Events["elicitation.requested"],
): Dialog {
  const fields = Object.entries(requestedSchema?.properties ?? {});
  const questions = fields.map(([name, field]) => ({
    prompt: [
      fields.length === 1 && message,
      field.title ?? (fields.length > 1 && name),
      field.description,
      hintOf(field),
    ]
      .filter(Boolean).join("\n"),
    choices: [...choicesOf(field).keys()].map((label) => ({ label })),
    multi: field.type === "array",
  }));
  const onlyShown = elicitationSource || !fields.length
    ? "It is an MCP server's own form, or has no fields."
    : undefined;
  const [detail, notes] = [fields.length > 1 ? message : "", fieldNotes({ server: elicitationSource, url })];
  return { kind: "question", title: message, detail, notes, questions, onlyShown };
}

/** The model reads these values as text, so words of the person's own can stand in any field. */
export function valueOf(field: Field, answer: QuestionAnswer): unknown {
  const choices = choicesOf(field);
  const values = answerStrings(answer).map((text, i) =>
    i < answer.selected.length ? choices.get(text) : text
  );
  return field.type === "array" ? values : values.length === 1 ? values[0] : values.join("; ");
}
