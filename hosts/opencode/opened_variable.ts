/** Names the session that Inbox has opened OpenCode 1's terminal on. Its plugin would otherwise hear of none until something is typed. */
export const OPENED_VARIABLE = "INBOX_OPENCODE_SESSION";
