/** The daemon's requests as dialogs, and the person's answers as their results. */
import { fieldsOf, textOf } from "../../core/input.ts";
import { answerStrings, type Dialog, type DialogAnswer } from "../../core/sessions/report.ts";
import { type Fields, listOf } from "./daemon.ts";

const QUESTION = "item/tool/requestUserInput";
const ELICITATION = "mcpServer/elicitation/request";
const NOT_WHOLE = "Inbox cannot tell the whole of what it asks.";

/** The text, and under it each fact that is given. */
function detailOf(text: string | undefined, facts: Fields): string {
  const lines = Object.entries(facts).filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${textOf(value) ?? JSON.stringify(value, null, 2)}`);
  return [text, lines.join("\n")].filter(Boolean).join("\n\n");
}

function changeText({ path, kind, diff }: Fields): string {
  const { type, move_path } = fieldsOf(kind);
  return `${type} ${path}${move_path ? `, and move it to ${move_path}` : ""}\n${diff}`;
}

/** `changes` are those of the request's item, if it was seen. Undefined for a request that is not for the person. */
export function dialogOf(method: string, params: Fields, changes: Fields[] = []): Dialog | undefined {
  const kind = "permission";
  switch (method) {
    case "item/commandExecution/requestApproval": {
      const command = textOf(params.command);
      const detail = detailOf(command, {
        Folder: params.cwd,
        Environment: params.environmentId !== "local" && params.environmentId,
        Reason: params.reason,
        Network: params.networkApprovalContext,
        "Further permissions": params.additionalPermissions,
      });
      const isWhole = command && (params.kind ?? "command") === "command";
      return { kind, title: "Run this command?", detail, onlyShown: isWhole ? undefined : NOT_WHOLE };
    }
    case "item/fileChange/requestApproval":
      return {
        kind,
        title: "Make these edits?",
        detail: detailOf(changes.map(changeText).join("\n"), { Reason: params.reason }),
        onlyShown: params.grantRoot
          ? "It asks for more than one use."
          : changes.length
          ? undefined
          : NOT_WHOLE,
      };
    case "item/permissions/requestApproval":
      return {
        kind,
        title: "Grant these permissions?",
        detail: detailOf(undefined, { Permissions: params.permissions, Reason: params.reason }),
        onlyShown: "It asks for more than one use.",
      };
    case ELICITATION: {
      const meta = fieldsOf(params._meta);
      return {
        kind,
        title: textOf(params.message),
        detail: detailOf(undefined, { Server: params.serverName, Input: meta.tool_params }),
        onlyShown: meta.codex_approval_kind === "mcp_tool_call"
          ? undefined
          : "It is an MCP server's own form.",
      };
    }
    case QUESTION: {
      const questions = listOf(params.questions);
      return {
        kind: "question",
        questions: questions.map(({ question, options }) => ({
          prompt: `${question}`,
          choices: listOf(options).map(({ label, description }) => (
            { label: `${label}`, description: textOf(description) }
          )),
        })),
        onlyShown: questions.some(({ isSecret }) => isSecret) ? "It asks for a secret." : undefined,
      };
    }
  }
}

export function resultOf(method: string, params: Fields, answer: DialogAnswer): object {
  if ("answers" in answer) {
    const ids = listOf(params.questions).map(({ id }) => id);
    return {
      answers: Object.fromEntries(
        answer.answers.map((each, i) => [ids[i], { answers: answerStrings(each) }]),
      ),
    };
  }
  const decision = answer.allow ? "accept" : "decline";
  return method === ELICITATION ? { action: decision, content: null, _meta: null } : { decision };
}
