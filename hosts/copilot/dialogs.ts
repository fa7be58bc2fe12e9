/** Copilot's own dialogs, shown in Inbox and answered from there. */
import type { AnswerOutcome, Dialog, DialogAnswer, QuestionAnswer } from "../../core/sessions/report.ts";
import { answerStrings } from "../../core/sessions/report.ts";
import type { ShimClient } from "../shim_client.ts";
import type { Events, Field, Permission, Session } from "./api.ts";

/** The kinds that grant one use of what their fields say. Others widen what an extension or a session may do. */
const ONE_USE = ["shell", "write", "read", "mcp", "url", "custom-tool"];

function permissionDialog({ kind, toolCallId: _id, ...asked }: Permission): Dialog {
  const widens = asked.requestSandboxBypass || asked.requestSandboxPermissive || asked.sandboxPathGrant;
  const onlyShown = ONE_USE.includes(kind) && !widens
    ? undefined
    : "It grants more than one use, or leaves the sandbox.";
  const [title, detail] = kind === "shell" && asked.fullCommandText
    ? ["Run this command?", `${asked.fullCommandText}`]
    : kind === "write" && asked.diff
    ? ["Make this edit?", `${asked.fileName}\n${asked.diff}`]
    : [`Allow ${kind}?`, JSON.stringify(asked, null, 2)];
  return { kind: "permission", title, detail, onlyShown };
}

/** Each choice's value, by its label. */
function choicesOf(field: Field): Map<string, unknown> {
  if (field.type === "boolean") return new Map([["Yes", true], ["No", false]]);
  const { enum: values = [], enumNames, oneOf, anyOf } = field.items ?? field;
  const options = oneOf ?? anyOf ?? values.map((value, i) => ({ const: value, title: enumNames?.[i] }));
  return new Map(options.map((option) => [option.title || option.const, option.const]));
}

function hintOf({ type, minimum, maximum, default: given }: Field): string {
  const facts = { "at least": minimum, "at most": maximum, "by default": given };
  return [
    ...type === "integer" || type === "number" ? ["a number"] : [],
    ...Object.entries(facts).flatMap(([fact, value]) => value === undefined ? [] : `${fact} ${value}`),
  ].join(", ");
}

function questionDialog(
  { message, elicitationSource, requestedSchema }: Events["elicitation.requested"],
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
  return { kind: "question", title: message, detail: fields.length > 1 ? message : "", questions, onlyShown };
}

/** The model reads these values as text, so words of the person's own can stand in any field. */
function valueOf(field: Field, answer: QuestionAnswer): unknown {
  const choices = choicesOf(field);
  const values = answerStrings(answer).map((text, i) =>
    i < answer.selected.length ? choices.get(text) : text
  );
  return field.type === "array" ? values : values.length === 1 ? values[0] : values.join("; ");
}

export function followDialogs(session: Session, shim: ShimClient): void {
  const { sessionId, rpc: { permissions, ui } } = session;
  const hides = new Map<string, () => void>();
  function show(
    requestId: string,
    dialog: Dialog,
    settle: (answer: DialogAnswer) => Promise<{ success: boolean }>,
  ): void {
    const answer = async (given: DialogAnswer): Promise<AnswerOutcome> =>
      (await settle(given)).success ? "taken" : "gone";
    hides.set(requestId, shim.showDialog(sessionId, dialog, answer));
  }
  function hide(requestId: string): void {
    hides.get(requestId)?.();
    hides.delete(requestId);
  }
  const verdictOf = (answer: DialogAnswer): { allow: boolean; reason: string } =>
    "allow" in answer ? answer : { allow: false, reason: "" };

  session.on("permission.requested", ({ data: { requestId, permissionRequest, resolvedByHook } }) => {
    if (resolvedByHook) return;
    show(requestId, permissionDialog(permissionRequest), (answer) => {
      const { allow, reason } = verdictOf(answer);
      const result = allow ? { kind: "approve-once" } : { kind: "reject", feedback: reason || undefined };
      return permissions.handlePendingPermissionRequest({ requestId, result });
    });
  });
  session.on("elicitation.requested", ({ data, data: { requestId, requestedSchema } }) => {
    show(requestId, questionDialog(data), (answer) => {
      const answers = "answers" in answer ? answer.answers : [];
      const fields = Object.entries(requestedSchema?.properties ?? {});
      const content = Object.fromEntries(
        fields.map(([name, field], i) => [name, valueOf(field, answers[i]!)]),
      );
      return ui.handlePendingElicitation({ requestId, result: { action: "accept", content } });
    });
  });
  session.on("exit_plan_mode.requested", ({ data: { requestId, summary, planContent } }) => {
    show(
      requestId,
      { kind: "plan", detail: [summary, planContent].filter(Boolean).join("\n\n") },
      (answer) => {
        const { allow, reason } = verdictOf(answer);
        const response = allow
          ? { approved: true, selectedAction: "interactive" }
          : { approved: false, feedback: reason || undefined };
        return ui.handlePendingExitPlanMode({ requestId, response });
      },
    );
  });
  for (const name of ["permission.completed", "elicitation.completed", "exit_plan_mode.completed"] as const) {
    session.on(name, ({ data }) => hide(data.requestId));
  }
  // A turn that was interrupted may leave a dialog unsettled.
  session.on("session.idle", ({ agentId }) => agentId || [...hides.keys()].forEach(hide));
}
