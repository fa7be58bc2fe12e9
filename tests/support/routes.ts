/** The server's own table of routes, so that no test has to keep a list. */
import { createApp } from "../../server/app.ts";

export const ROUTES = createApp({ store: {}, registry: {} }).routes
  .filter(({ method }) => method !== "ALL")
  .map(({ method, path }) => `${method} ${path}`)
  .filter((route, i, all) => all.indexOf(route) === i);
