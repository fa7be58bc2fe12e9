/** The headers that tell a browser what it may do with an answer. */
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

type Policy = NonNullable<Parameters<typeof secureHeaders>[0]>;

const NONE = ["'none'"];
const SELF = ["'self'"];

/** The library's defaults already keep an answer from being sniffed, or embedded by another site. */
const BASE: Policy = {
  xFrameOptions: "DENY",
  // Inbox speaks plain HTTP, and this header would bind every other server on localhost.
  strictTransportSecurity: false,
};

export const securityHeaders: MiddlewareHandler = secureHeaders(BASE);

export const noStore: MiddlewareHandler = (c, next) => {
  c.header("cache-control", "no-store");
  return next();
};

/** The window runs its own files, calls its own origin, and shows only images that it fetched itself. */
export const windowPolicy: MiddlewareHandler = secureHeaders({
  ...BASE,
  crossOriginEmbedderPolicy: true,
  permissionsPolicy: { camera: [], geolocation: [], microphone: [] },
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    manifestSrc: SELF,
    imgSrc: ["blob:", "data:"],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
});

/** Whatever an attached file holds, no browser runs it in the Inbox's origin. */
export const downloadPolicy: MiddlewareHandler = secureHeaders({
  ...BASE,
  contentSecurityPolicy: { defaultSrc: NONE, sandbox: [] },
});

export const DOWNLOAD_HEADERS = {
  "content-type": "application/octet-stream",
  "content-disposition": "attachment",
};
