/** Every route, under the guards that cover it. */
import { Hono, type MiddlewareHandler } from "hono";
import { limitBody } from "./body.ts";
import {
  agentOnly,
  loopbackHost,
  noSuchRoute,
  notThroughPipe,
  personOnly,
  sameOriginWrites,
  thisPortOnly,
} from "./guards.ts";
import { noStore, securityHeaders } from "./headers.ts";
import { explain, type Instance } from "./instance.ts";
import { accessRoutes } from "./routes/access.ts";
import { downloadRoutes, uploadRoutes } from "./routes/blobs.ts";
import { bridgeRoutes } from "./routes/bridge.ts";
import { controlRoutes, healthRoutes, mcpRoutes } from "./routes/control.ts";
import { decisionRoutes } from "./routes/decisions.ts";
import { eventRoutes } from "./routes/events.ts";
import { machineRoutes } from "./routes/machines.ts";
import { messageRoutes } from "./routes/messages.ts";
import { pageRoutes } from "./routes/page.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { notifyRoutes, settingRoutes } from "./routes/settings.ts";
import { signInRoutes } from "./routes/sign_in.ts";
import { threadRoutes } from "./routes/threads.ts";

const API = "/api/inbox";

/** What both ports have: the headers, the window's files, and one form of error. */
function baseApp(instance: Instance, ...guards: MiddlewareHandler[]): Hono {
  const app = new Hono();
  app.use(noStore, securityHeaders, ...guards);
  app.route("/", pageRoutes(instance));
  app.notFound(noSuchRoute);
  app.onError((cause, c) => {
    const error = explain(instance, cause);
    return c.json(error.toJSON(), error.status);
  });
  return app;
}

/** The person's routes that a device has too. A pipe has the same, except those of further machines. */
function addSharedRoutes(app: Hono, instance: Instance): void {
  app.use(`${API}/machines/*`, notThroughPipe);
  app.route(`${API}/machines`, machineRoutes(instance));
  app.route(API, uploadRoutes(instance));
  app.use(`${API}/*`, limitBody);
  const all = [
    threadRoutes,
    messageRoutes,
    decisionRoutes,
    sessionRoutes,
    eventRoutes,
    settingRoutes,
    downloadRoutes,
  ];
  for (const routes of all) app.route(API, routes(instance));
}

export function createApp(instance: Instance): Hono {
  const app = baseApp(instance, loopbackHost);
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
  app.use(`${API}/sign-in`, notThroughPipe);
  app.route(API, signInRoutes(instance, "main"));
  app.use(`${API}/*`, personOnly(instance, "main"));
  addSharedRoutes(app, instance);

  // Whatever is added below is for this machine's own window and terminal alone.
  app.use(`${API}/*`, notThroughPipe);
  for (const routes of [accessRoutes, notifyRoutes]) app.route(API, routes(instance));
  return app;
}

/** The devices' port. No guard there rests on the Host, which a proxy may rewrite. */
export function createDeviceApp(instance: Instance): Hono {
  const app = baseApp(instance);
  app.route(API, signInRoutes(instance, "devices"));
  app.use(`${API}/*`, personOnly(instance, "devices"));
  addSharedRoutes(app, instance);
  return app;
}
