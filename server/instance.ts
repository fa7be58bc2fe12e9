import { InboxError } from "../core/errors.ts";
import type { Notice, Update } from "../core/wire.ts";
import type { Registry } from "../store/registry.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Service } from "../mcp/call_tool.ts";
import type { Assets, PageAssets, ToSupervisor } from "./protocol.ts";

/** One running server, as its routes see it. */
export interface Instance {
  readonly inbox: Inbox;
  readonly registry: Registry;
  notice: Notice | null;
  update: Update | null;
  /** How many event streams are open. */
  windows: number;
  assets(group: PageAssets): Promise<Assets>;
  tell(message: ToSupervisor): void;
}

/** The error that a caller sees. A fault is logged by its frames alone: its message may quote a body. */
export function explain({ tell }: Instance, error: unknown): InboxError {
  if (error instanceof InboxError) return error;
  if (error instanceof Error && error.name === "AbortError") {
    return new InboxError("inbox_unavailable", "The call was cancelled.");
  }
  const { name, message, stack = "" } = error instanceof Error ? error : new Error();
  tell({ type: "log", text: `fault: ${name}${stack.slice(stack.indexOf(message) + message.length)}` });
  return new InboxError(
    "internal_error",
    `The Inbox failed: ${message}. inbox.log in its data folder has more.`,
  );
}

export function serviceOf(instance: Instance): Service {
  return { inbox: instance.inbox, url: instance.registry.url, explain: (error) => explain(instance, error) };
}
