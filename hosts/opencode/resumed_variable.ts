/** Tells OpenCode 1's plugin which session Inbox has opened its terminal on. It is empty for a new one. */
export const RESUMED_VARIABLE = "INBOX_OPENCODE_SESSION";
