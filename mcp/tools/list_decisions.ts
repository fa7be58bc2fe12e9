import { decisionLine, NOT_PERMISSION } from "../../core/decisions.ts";
import { count } from "../../core/text.ts";
import { LIST_DECISIONS } from "../../core/tools/specs.ts";
import { decisionView, findDecisions } from "../../inbox/decisions/find.ts";
import { fit } from "../fit.ts";
import { defineTool, type Tool } from "../tool.ts";

/** Characters of decisions in one result, to spare the agent's context, and about what each takes beside its text. */
const BUDGET = 40_000;
const OVERHEAD = 300;

export const listDecisions: Tool = defineTool(LIST_DECISIONS, ({ query }, { inbox, root, shim }) => {
  const found = findDecisions(inbox, [inbox.history.folderAt(root())], query);
  return fit(shim?.limit, (room) => {
    let left = Math.min(room, BUDGET);
    const decisions = found.filter(({ text }) => (left -= text.length + OVERHEAD) >= 0).map((each) =>
      decisionView(inbox, each)
    );
    return {
      data: { decisions, total: found.length },
      text: [
        `${decisions.length} of ${count(found.length, "decision")} in this project, newest first.`,
        decisions.map(decisionLine).join("\n"),
      ],
      next: found.length
        ? `${NOT_PERMISSION}${decisions.length < found.length ? " For the others, pass a query." : ""}`
        : "",
    };
  });
});
