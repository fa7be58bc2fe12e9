/** What the shim and the served tools say to each other, beside the public input and output. */
import type { Upload } from "../requests.ts";
import type { InboxError } from "../errors.ts";

/** In a call's `_meta`: what only a process on the agent's side can know. */
export const SHIM_META = "inbox/shim";

export interface ShimFacts {
  worktree?: string;
  branch?: string | null;
  /** A shim will put the reply into this session. */
  wakes: boolean;
  /** The files of a message, already uploaded. */
  attachments?: Upload[];
}

/** In a result's `_meta`: the replies that it holds whole, for the shim to confirm. */
export const HANDED_META = "inbox/handed";

export type ToolResult = {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  _meta?: { [HANDED_META]?: string[] };
};

export function refusal({ code, message }: InboxError): ToolResult {
  return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
}
