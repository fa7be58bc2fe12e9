/** The card of a plan, and the ways to approve it. None of them changes the session's permission policy. */
import type { Dialog } from "../../core/sessions/report.ts";
import type { Events, Fields, Mode, PlanAction } from "./api.ts";

type Request = Events["exit_plan_mode.requested"];

const AUTOPILOT =
  "It works on without you until it is done. With manual approval, whatever needs a permission is denied, and you are not asked.";

const WAYS: Record<PlanAction, { label: string; description: string }> = {
  interactive: {
    label: "Allow in Interactive mode",
    description: "It carries out the plan in Interactive mode, with the permissions that it has now.",
  },
  autopilot: {
    label: "Allow in Autopilot mode",
    description: `It carries out the plan in Autopilot mode. ${AUTOPILOT}`,
  },
  autopilot_fleet: {
    label: "Allow in Autopilot mode with a fleet",
    description: `It carries out the plan in Autopilot mode, with subagents in parallel. ${AUTOPILOT}`,
  },
  exit_only: {
    label: "Leave plan mode only",
    description: "It returns to Interactive mode, and does not carry out the plan.",
  },
};

/** A plain Allow returns to the mode from before planning. */
function plainAction({ actions }: Request, before: Mode): PlanAction {
  return before === "autopilot" && actions.includes(before) ? before : "interactive";
}

export function planCard(request: Request, before: Mode): Dialog {
  const { summary, planContent, actions } = request;
  const plain = plainAction(request, before);
  return {
    kind: "plan",
    detail: [summary, planContent].filter(Boolean).join("\n\n"),
    notes: [WAYS[plain].description],
    otherAllows: [...new Set(actions)].flatMap((action) => action !== plain && WAYS[action] || []),
  };
}

export function planApproval(request: Request, before: Mode, label?: string): Fields {
  const chosen = label && request.actions.find((action) => WAYS[action]?.label === label);
  const selectedAction = chosen || plainAction(request, before);
  // The terminal sets this for the same two ways.
  return { approved: true, selectedAction, autoApproveEdits: selectedAction.startsWith("autopilot") };
}
