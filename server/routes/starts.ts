/** Starting and resuming sessions. */
import { resumeSession } from "../../inbox/starts/resume_session.ts";
import { startSession } from "../../inbox/starts/start_session.ts";
import { findTerminal } from "../../inbox/starts/terminal_of.ts";
import { listStarts } from "../../inbox/starts/views.ts";
import { OK, type Operations } from "./operation.ts";

export const startOperations = {
  "GET /starts": ({ instance }) => listStarts(instance.starts),
  "POST /starts/:id/cancel": ({ instance, params }) => instance.starts.cancel(params.id).then(() => OK),
  async "POST /sessions"({ instance, body, http }) {
    const { kind, key } = http.var.caller;
    // A command on this machine could as well run the host itself.
    const takesAnyFolder = kind === "person" && key.scope === "command";
    return { thread_id: await startSession(instance.starts, body, { takesAnyFolder }) };
  },
  "POST /threads/:id/resume": ({ instance, params }) =>
    resumeSession(instance.starts, params.id).then(() => OK),
  "GET /terminals/:id": async ({ instance, params }) => ({
    terminal: await findTerminal(instance.starts, params.id),
  }),
} satisfies Partial<Operations>;
