/** Copilot's own dialogs, shown in Inbox and answered from there. */
import type { Dialog, DialogAnswer } from "../../core/sessions/report.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import type { ShimClient } from "../shim_client.ts";
import { showCard } from "../show_card.ts";
import { type Fields, type Mode, onOwn, type OtherDialog, type Session } from "./api.ts";
import { formCard, valueOf } from "./form_card.ts";
import { onlyReads, permissionCard } from "./permission_card.ts";
import { planApproval, planCard } from "./plan_card.ts";
import { sessionGrant } from "./session_grant.ts";

const ONCE = { kind: "approve-once" };
const UNREADABLE: Dialog = { kind: "permission", onlyShown: "Inbox cannot read what it asks." };
const OTHER_TITLES: Record<OtherDialog, string> = {
  sampling: "Let an MCP server use the model?",
  session_limits_exhausted: "Go on past the session's limit?",
  auto_mode_switch: "Switch models, since this one is at its rate limit?",
  user_input: "Copilot asks a question",
};
const TERMINAL_ONLY = "Inbox cannot answer this kind of dialog.";

export function followDialogs(session: Session, shim: ShimClient, folder: () => string): void {
  const { sessionId, rpc: { permissions, ui } } = session;
  /** The arguments of each tool call that has not ended. */
  const calls = new Map<unknown, Fields | undefined>();
  const hides = new Map<string, () => void>();
  function show(
    requestId: string,
    draw: () => Dialog,
    settle: (answer: DialogAnswer) => Promise<{ success: boolean }>,
  ): void {
    // A request of a shape that Inbox does not know must not end the extension.
    const current = (): Promise<Dialog> =>
      Promise.resolve().then(draw).then(withinLimits).catch(() => UNREADABLE);
    hide(requestId);
    hides.set(
      requestId,
      showCard(shim, sessionId, current, async (given) => (await settle(given)).success ? "taken" : "gone"),
    );
  }
  function hide(requestId: string): void {
    hides.get(requestId)?.();
    hides.delete(requestId);
  }
  const verdictOf = (answer: DialogAnswer): Extract<DialogAnswer, { allow: boolean }> =>
    "allow" in answer ? answer : { allow: false, reason: "" };

  session.on("tool.execution_start", ({ data }) => calls.set(data.toolCallId, data.arguments));
  session.on("tool.execution_complete", ({ data }) => calls.delete(data.toolCallId));
  session.on("permission.requested", ({ agentId, data, data: { requestId, permissionRequest } }) => {
    if (data.resolvedByHook) return;
    const circumstances = {
      cwd: folder(),
      call: calls.get(permissionRequest.toolCallId),
      isSubagent: !!agentId,
    };
    const decide = (result: object): Promise<{ success: boolean }> =>
      permissions.handlePendingPermissionRequest({ requestId, result });
    const ask = (): void =>
      show(requestId, () => permissionCard(data, circumstances), (answer) => {
        const { allow, reason, otherAllow } = verdictOf(answer);
        if (!allow) return decide({ kind: "reject", feedback: reason || undefined });
        const grant = otherAllow && sessionGrant(data);
        return decide(grant ? { kind: "approve-for-session", approval: grant.approval } : ONCE);
      });
    const path = onlyReads(data);
    if (path === undefined) return ask();
    // The terminal may settle the request while the shim is being asked.
    hides.set(requestId, () => {});
    shim.mayRead(path).then(async (may) => may && (await decide(ONCE)).success).catch(() => false)
      .then((isAllowed) => isAllowed || !hides.has(requestId) || ask());
  });
  session.on("elicitation.requested", ({ data, data: { requestId, requestedSchema } }) => {
    show(requestId, () => formCard(data), (answer) => {
      const answers = "answers" in answer ? answer.answers : [];
      const fields = Object.entries(requestedSchema?.properties ?? {});
      const content = Object.fromEntries(
        fields.map(([name, field], i) => [name, valueOf(field, answers[i]!)]),
      );
      return ui.handlePendingElicitation({ requestId, result: { action: "accept", content } });
    });
  });
  let modeBeforePlan: Mode = "interactive";
  onOwn(session, "session.mode_changed", ({ data: { previousMode, newMode } }) => {
    if (newMode === "plan" && previousMode !== "plan") modeBeforePlan = previousMode;
  });
  session.on("exit_plan_mode.requested", ({ data, data: { requestId } }) => {
    show(requestId, () => planCard(data, modeBeforePlan), (answer) => {
      const { allow, reason, otherAllow } = verdictOf(answer);
      const response = allow
        ? planApproval(data, modeBeforePlan, otherAllow)
        : { approved: false, feedback: reason || undefined };
      return ui.handlePendingExitPlanMode({ requestId, response });
    });
  });
  for (const [name, title] of Object.entries(OTHER_TITLES) as [OtherDialog, string][]) {
    session.on(`${name}.requested`, ({ data: { requestId, ...asked } }) => {
      const detail = JSON.stringify(asked, null, 2);
      const dialog = withinLimits({ kind: "permission", title, detail, onlyShown: TERMINAL_ONLY });
      hides.set(requestId, shim.showDialog(sessionId, dialog));
    });
    session.on(`${name}.completed`, ({ data }) => hide(data.requestId));
  }
  for (const name of ["permission.completed", "elicitation.completed", "exit_plan_mode.completed"] as const) {
    session.on(name, ({ data }) => hide(data.requestId));
  }
  // A turn that was interrupted may leave a dialog unsettled.
  session.on("session.idle", ({ agentId }) => agentId || [...hides.keys()].forEach(hide));
}
