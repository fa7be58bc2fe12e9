/** Every route, under the guards that cover it. */
import { Hono } from "hono";
import { InboxError } from "../core/errors.ts";
import { limitBody } from "./body.ts";
import { agentOnly, loopbackHost, personOnly, sameOriginWrites, thisPortOnly } from "./guards.ts";
import { noStore, securityHeaders } from "./headers.ts";
import { explain, type Instance } from "./instance.ts";
import { downloadRoutes, uploadRoutes } from "./routes/blobs.ts";
import { bridgeRoutes } from "./routes/bridge.ts";
import { controlRoutes, healthRoutes, mcpRoutes } from "./routes/control.ts";
import { decisionRoutes } from "./routes/decisions.ts";
import { eventRoutes } from "./routes/events.ts";
import { messageRoutes } from "./routes/messages.ts";
import { pageRoutes } from "./routes/page.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { settingRoutes } from "./routes/settings.ts";
import { signInRoutes } from "./routes/sign_in.ts";
import { threadRoutes } from "./routes/threads.ts";

const API = "/api/inbox";

export function createApp(instance: Instance): Hono {
  const app = new Hono();
  const signIn = signInRoutes(instance);
  app.use(noStore, securityHeaders, loopbackHost);
  app.route("/", pageRoutes(instance));
  app.route(API, healthRoutes(instance));

  const forAgents = ["/mcp", `${API}/control/*`, `${API}/bridge/*`];
  for (const path of forAgents) app.use(path, agentOnly(instance));
  // An upload has its own limit, and is never held whole.
  app.route(`${API}/bridge`, uploadRoutes(instance));
  for (const path of forAgents) app.use(path, limitBody);
  app.use(`${API}/control/*`, thisPortOnly(instance));
  app.route("/mcp", mcpRoutes(instance));
  app.route(`${API}/control`, controlRoutes(instance));
  app.route(`${API}/bridge`, bridgeRoutes(instance));

  // Hono runs handlers in this order, so whatever is added below needs the person's key.
  app.use(`${API}/*`, sameOriginWrites);
  app.route(API, signIn.redeem);
  app.use(`${API}/*`, personOnly(instance));
  app.route(API, uploadRoutes(instance));
  app.use(`${API}/*`, limitBody);
  for (
    const routes of [
      threadRoutes,
      messageRoutes,
      decisionRoutes,
      sessionRoutes,
      eventRoutes,
      settingRoutes,
      downloadRoutes,
    ]
  ) {
    app.route(API, routes(instance));
  }
  app.route(API, signIn.issue);

  app.notFound(() => {
    throw new InboxError("not_found", "There is no such route.");
  });
  app.onError((cause, c) => {
    const error = explain(instance, cause);
    return c.json(error.toJSON(), error.status);
  });
  return app;
}
