/** How the plugin learns which session Inbox has opened a terminal on: in version 1 from a variable, and in version 2 by a call. */
export const OPENED = { variable: "INBOX_OPENCODE_SESSION", rpc: "inbox" } as const;
