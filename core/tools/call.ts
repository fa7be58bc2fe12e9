/** What the shim and the served tools say to each other, beside the public input and output. */
import type { InboxError } from "../errors.ts";
import type { ScriptQuestion, Upload } from "../requests.ts";

/** A host cuts a tool's result that is longer than this. */
export interface ResultLimit {
  bytes: number;
  lines?: number;
}

/** What only a process on the agent's side can know of a call. */
export interface ShimFacts {
  worktree?: string;
  branch?: string | null;
  /** A courier will put the reply into this session. */
  wakes: boolean;
  /** The host has said that the session outlasts its turn. Otherwise it may be a one-shot run. */
  lasting?: boolean;
  /** The files of a message, already uploaded. */
  attachments?: Upload[];
  /** A script's question. The body then only repeats it as text. */
  question?: ScriptQuestion;
  /** What the shim has left out of the input. */
  warnings?: string[];
  limit?: ResultLimit;
  /** An earlier try at this call was cut off. */
  retried?: boolean;
}

export type ToolResult = {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

export function refusal({ code, message }: InboxError): ToolResult {
  return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
}

/** A success. The data and the text each have to be complete, since a host shows its model only one. */
export interface Outcome {
  data: Record<string, unknown>;
  /** Paragraphs, the first a one-line summary. */
  text: string[];
  next: string;
  images?: ToolResult["content"];
}

/** The next step comes before anything long, where no host cuts it off. */
export function success({ data, text: [summary, ...rest], next, images = [] }: Outcome): ToolResult {
  return {
    content: [{ type: "text", text: [summary, next, ...rest].filter(Boolean).join("\n\n") }, ...images],
    structuredContent: { next, ...data },
  };
}
