/** The server's own tables of routes, so that no test has to keep a list. */
import { createApp, createDeviceApp } from "../../server/app.ts";

const routesOf = (create) => [
  ...new Set(
    create({ store: {}, registry: {} }).routes.filter(({ method }) => method !== "ALL")
      .map(({ method, path }) => `${method} ${path}`),
  ),
];

export const ROUTES = routesOf(createApp);
export const DEVICE_ROUTES = routesOf(createDeviceApp);
