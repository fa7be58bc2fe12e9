/** The manual's table of limits. A new limit fails the type check until it has a label here. */
import { LIMITS, mebibytes } from "../../core/limits.ts";

const LABELS: Record<keyof typeof LIMITS, string> = {
  textBytes: "A message, a reply, a draft or a turn's words",
  questions: "Questions in a message",
  choices: "Choices in a question",
  attachments: "Files attached to a message",
  attachmentBytes: "An attached file or a diff",
  lines: "Lines in a diff, or in a text that is shown by line",
  comments: "Comments in a draft or a reply",
  decision: "Characters in a decision",
  name: "Characters in a subject, a name, an id, a key or a search",
  path: "Characters in a path",
  waitSeconds: "Seconds that `wait_for_reply` waits",
  dialogs: "Open prompts of a session",
  lastWords: "Characters of last words in the list of sessions",
  turnError: "Characters kept of a host's error",
  steps: "Steps kept of a turn",
  stepText: "Characters kept of a step's input, and of its output",
  commands: "Slash commands of a session",
  usageLimits: "Usage limits of a session",
  lacks: "Missing abilities that a session reports",
  sessionChanges: "Sessions in a page of changes",
  unfolded: "Posts that one request unfolds",
  farSessions: "Sessions listed of another machine",
  farAnswerBytes: "One answer from another machine",
  requestBytes: "A request, or a line on the stdin of `inbox mcp`",
  ownLineBytes: "A line between two of Inbox's own processes",
};

export function limitsTable(): string[][] {
  return [
    ["What", "At most"],
    ...Object.entries(LABELS).map(([name, label]) => {
      const limit = LIMITS[name as keyof typeof LIMITS];
      return [label, name.endsWith("Bytes") ? mebibytes(limit) : limit.toLocaleString("en")];
    }),
  ];
}
