/** The server's own tables of routes, so that no test has to keep a list. */
import { appAt } from "../../server/app.ts";

const routesOf = (door) => [
  ...new Set(
    appAt(door, { store: {}, registry: {} }).routes.filter(({ method }) => method !== "ALL")
      .map(({ method, path }) => `${method} ${path}`),
  ),
];

export const ROUTES = routesOf("main");
export const DEVICE_ROUTES = routesOf("devices");
