/** Serves the table of routes, each under the guards that its entry calls for. */
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { InboxError } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { type Route, type RouteName, ROUTES, type Who } from "../core/routes.ts";
import { turnAway } from "../inbox/sessions/outdated.ts";
import type { Door } from "./access/keyring.ts";
import { limitBody, readBody } from "./body.ts";
import {
  agentOnly,
  loopbackHost,
  noSuchRoute,
  notThroughPipe,
  personOnly,
  sameOriginWrites,
} from "./guards.ts";
import { downloadPolicy, noStore, securityHeaders, windowPolicy } from "./headers.ts";
import { explain, type Instance } from "./instance.ts";
import { forward, limitFile } from "./machines/forward.ts";
import { accessOperations } from "./routes/access.ts";
import { blobOperations } from "./routes/blobs.ts";
import { controlOperations } from "./routes/control.ts";
import { decisionOperations } from "./routes/decisions.ts";
import { eventOperations } from "./routes/events.ts";
import { noticeOperations } from "./routes/notices.ts";
import type { Call, Operations } from "./routes/operation.ts";
import { pageOperations } from "./routes/page.ts";
import { sessionOperations } from "./routes/sessions.ts";
import { settingOperations } from "./routes/settings.ts";
import { startOperations } from "./routes/starts.ts";
import { threadOperations } from "./routes/threads.ts";

const API = "/api/inbox";

const OPERATIONS: Operations = {
  ...accessOperations,
  ...blobOperations,
  ...controlOperations,
  ...decisionOperations,
  ...eventOperations,
  ...noticeOperations,
  ...pageOperations,
  ...sessionOperations,
  ...settingOperations,
  ...startOperations,
  ...threadOperations,
};

/** The guards of each kind of route. A kind that a door lacks has no routes there. */
function guardsAt(instance: Instance, door: Door): Partial<Record<Who, MiddlewareHandler[]>> {
  // No guard at the devices' door rests on the Host, which a proxy may rewrite.
  if (door === "devices") {
    const paired = [personOnly(instance, door)];
    return { anyone: [], person: paired, joiner: paired };
  }
  const person = [sameOriginWrites, personOnly(instance, door)];
  const unpiped = [...person, notThroughPipe];
  return {
    anyone: [sameOriginWrites],
    agent: [agentOnly(instance)],
    person,
    joiner: unpiped,
    local: unpiped,
  };
}

async function serve(instance: Instance, door: Door, name: RouteName, http: Context): Promise<Response> {
  const route: Route = ROUTES[name];
  const given = Object.entries(http.req.query()).filter(([, value]) => value);
  const takesJson = http.req.method === "POST" && typeof route.body !== "string";
  const call = {
    instance,
    inbox: instance.inbox,
    params: http.req.param(),
    query: route.query && parseInput(route.query, Object.fromEntries(given)),
    body: takesJson && await readBody(instance, http, route.body as Exclude<Route["body"], string>),
    door,
    http,
  };
  const answer = await (OPERATIONS[name] as (call: Call) => unknown)(call as Call);
  return answer instanceof Response ? answer : http.json(answer);
}

export function appAt(door: Door, instance: Instance): Hono {
  const [app, guards] = [new Hono(), guardsAt(instance, door)];
  app.use(noStore, securityHeaders, ...door === "main" ? [loopbackHost] : []);
  for (const [name, route] of Object.entries(ROUTES) as [RouteName, Route][]) {
    const [method, path] = name.split(" ") as [string, string];
    const [own, isUpload] = [guards[route.who], route.body === "bytes"];
    // Health names the process and signs nonces, which no device has a use for.
    if (!own || (door === "devices" && name === "GET /health")) continue;
    const policy = route.answer === "bytes"
      ? [downloadPolicy]
      : method === "GET" && route.atRoot
      ? [windowPolicy]
      : [];
    // An upload is never held whole here, and its operation keeps to the limit.
    const limit = isUpload || method === "GET" ? [] : [limitBody];
    app.on(
      [method],
      [route.atRoot ? path : API + path],
      ...own,
      ...limit,
      ...policy,
      (c) => serve(instance, door, name, c),
    );
    if (route.who !== "person") continue;
    const far = [...guards.joiner!, isUpload ? limitFile : limitBody, ...policy];
    app.on([method], [`${API}/machines/:name${path}`], ...far, (c) => forward(instance, name, c));
  }
  if (guards.agent) {
    app.use("/mcp", ...guards.agent, postOnly);
    // The first release's shim keeps calling other routes there for as long as it runs.
    app.use(`${API}/bridge/*`, ...guards.agent, () => Promise.reject(turnAway(instance.inbox.presence)));
  }
  // Only the person learns which routes there are not.
  app.use(`${API}/*`, ...guards.person!);
  app.notFound(noSuchRoute);
  app.onError((cause, c) => {
    const error = explain(instance, cause);
    return c.json(error.toJSON(), error.status);
  });
  return app;
}

function postOnly(c: Context): never {
  c.header("allow", "POST");
  throw new InboxError("method_not_allowed", "/mcp is stateless. Use POST.");
}
