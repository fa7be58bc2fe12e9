/** What the shim and the served tools say to each other, beside the public input and output. */
import type { InboxError } from "../errors.ts";

/** A host cuts a tool's result that is longer than this. */
export interface ResultLimit {
  bytes: number;
  lines?: number;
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
