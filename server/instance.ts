import { InboxError } from "../core/errors.ts";
import type { Notice, Update } from "../core/wire.ts";
import type { StoredKey } from "../store/keys.ts";
import type { Identity } from "../store/secrets.ts";
import type { Registry } from "../store/registry.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Starts } from "../inbox/starts/starts.ts";
import type { Service } from "../mcp/call_tool.ts";
import type { Access } from "./access/access.ts";
import type { Machines } from "./machines/machines.ts";
import type { Notifier } from "./notices/notifier.ts";
import type { Assets, PageAssets, ToSupervisor } from "./protocol.ts";

/** Who is calling one of the person's routes. */
export interface Caller {
  /** `person` is a window, a script or a command. `pipe` is a command too, but calls for the Inbox that has joined this one. */
  kind: "person" | "pipe" | "device";
  key: StoredKey;
  /** Whether its key still holds. */
  isAllowed(): boolean;
}

/** One running server, as its routes see it. */
export interface Instance {
  readonly inbox: Inbox;
  readonly registry: Registry;
  readonly identity: Identity;
  notice: Notice | null;
  update: Update | null;
  readonly machines: Machines;
  readonly starts: Starts;
  readonly access: Access;
  readonly notifier: Notifier;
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
