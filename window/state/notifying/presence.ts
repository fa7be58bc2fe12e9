/** What this window tells the server of itself, and what the server has for it in return. */
import { type Signal, signal } from "@preact/signals";
import type { WindowNews, WindowReport } from "../../../core/attention/wire.ts";
import { callAnyServer, callWhileClosing } from "../connection/api.ts";

const id = crypto.randomUUID();

/** The server's last answer, which says what keeps notifications from arriving. */
export const windowNews: Signal<WindowNews | undefined> = signal();

export async function report(body: WindowReport): Promise<WindowNews> {
  return windowNews.value = await callAnyServer("POST /windows/:id", { id, body });
}

export function reportGone(): void {
  callWhileClosing("POST /windows/:id", { id, body: { looks_at: null, notifies: false } });
}
