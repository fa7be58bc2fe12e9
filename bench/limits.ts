/** What each row of the bench is held to. Both figures are ratios of the row's median to its baseline's. */

export interface Limits {
  /** What we aim for. A row that misses it is marked, and does not fail the run. */
  target: number;
  /** A little over what the row measures. Over it, something has become slower, and the run fails. */
  ceiling: number;
}

const ROWS: [measure: string, target: number, ceiling: number][] = [
  ["Shim launch to the `tools/list` reply", 0.2, 0.26],
  ["Shim launch with 10,000 decisions", 1.1, 1.2],
  ["Shim memory, after a message", 1.5, 1.8],
  ["`--background`, cold", 1, 1.25],
  ["`send_message`, synced", 1.3, 2.3],
  ["Send to the reply in a waiting client, 200 others waiting", 3, 2],
  ["`send_message` at 10,000", 0.03, 0.12],
  ["Send to an idle Pi's model request", 1.4, 2],
  ["Start to the first list page at 100,000", 1.3, 1.4],
  ["Server memory at 100,000, after that", 1.3, 1.15],
  ["The first start at 100,000, which builds the index", 4, 7.2],
  ["Search at 100,000", 1, 1.1],
  ["Search for a word that all 100,000 hold", 4, 4.6],
  ["`send_message` at 100,000", 1.5, 1.2],
  ["A thread read at 100,000", 1.5, 1.2],
  ["The first list page at 100,000", 1.5, 1.2],
  ["`send_message` during that search", 0.1, 0.03],
  ["Deleting a project of 100,000", 15, 17],
  ["The slowest `send_message` during that", 0.5, 0.8],
  ["Saving a draft with a new comment, on a diff of 490,000 lines", 1.5, 1.3],
  ["Saving a draft with 500 new comments, on a diff of 490,000 lines", 1.5, 1.3],

  ["A host's dialog to its row in the window", 3, 1.25],
  ["A step to its line in the conversation", 3, 1.25],
  ["The server's CPU for one session's change, among 200", 1.5, 1.35],
  ["What a tab downloads for it, beside an open prompt of 1 MB", 1.5, 1.1],
  ["CPU of an idle server and its 50 sessions", 0.01, 0.005],
  ["A turn of 50 tool calls in Claude Code", 1.1, 1.35],
  ["A turn of 50 tool calls in Claude Code, watched", 1.2, 1.45],
  ["A turn of 50 tool calls in Codex with its daemon", 1.1, 1.2],
  ["A turn of 50 tool calls in Codex with its daemon, watched", 1.2, 1.4],
  ["A turn of 50 tool calls in OpenCode 1", 1.1, 1.25],
  ["A turn of 50 tool calls in OpenCode 1, watched", 1.2, 1.45],
  ["A turn of 50 tool calls in OpenCode 2", 1.1, 1.15],
  ["A turn of 50 tool calls in OpenCode 2, watched", 1.2, 1.35],
  ["A turn of 50 tool calls in Copilot CLI", 1.1, 1.2],
  ["A turn of 50 tool calls in Copilot CLI, watched", 1.2, 1.4],
  ["A turn of 50 tool calls in Pi", 1.1, 1.3],
  ["A turn of 50 tool calls in Pi, watched", 1.2, 1.7],

  ["A turn's end to its row in the window", 1.5, 1.7],
  ["Start to the first list page at 100,000 turns", 1.3, 1.3],
  ["The first list page at 100,000 turns", 1.5, 1.2],
  ["Opening a conversation of 5,000 turns", 3, 1.45],

  ["Opening 5,000 unread messages", 3, 2.5],
  ["A pick to its paint, with 5,000 messages", 1.5, 1.35],
  ["A typed key to its paint, with 5,000 messages", 1.5, 1.35],
  ["Requests for 50 characters, typed 150 ms apart", 0.4, 0.26],
  ["Of those, reads of the thread", 0, 0],
  ["Fetches in a thread with 120 images", 1, 1],
  ["The longest frame with 28,000 hex digits as `toml`", 3, 1.6],
  ["The first screen of a diff of 500 files and 50,000 lines", 3, 2.6],
  ["Changes to its first screen, with 20 of 50,000 files changed", 2, 2.1],

  ["Loading the window to its first list, with 10 machines", 2, 1.2],
  ["A far message to its row in the window, over ssh", 3, 1.8],
  ["The same during an upload of 25 MiB", 0.25, 0.17],
];

export function limitsOf(measure: string): Limits | undefined {
  const row = ROWS.find(([name]) => name === measure);
  return row && { target: row[1], ceiling: row[2] };
}
