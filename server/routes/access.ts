/** Letting browsers and devices in, and revoking them. */
import { invalid } from "../../core/errors.ts";
import { PIPE_HEADER } from "../../core/machines/frames.ts";
import type { DeviceList } from "../../core/machines/wire.ts";
import { oneLine } from "../../core/text.ts";
import { holderName } from "../access/holder_name.ts";
import { checkOrigin, noSuchRoute } from "../guards.ts";
import type { Call, Operations } from "./operation.ts";

function originIn(given: string): string {
  const url = URL.parse(given.trim());
  if (url?.protocol === "https:" && url.href === `${url.origin}/`) return url.origin;
  throw invalid(
    "url",
    `Give the address of your TLS proxy, with https:// and no path, not "${oneLine(given, 80)}".`,
  );
}

function listHolders({ instance, http }: Pick<Call, "instance" | "http">): DeviceList {
  return instance.access.list(http.var.caller.key);
}

export const accessOperations = {
  "POST /sign-in"({ instance, body, door, http }) {
    if (http.req.header(PIPE_HEADER)) noSuchRoute();
    const name = oneLine(body.name ?? "", 60) || holderName(http.req.header("user-agent"));
    const presented = { ...body, name, checkOrigin: (origin: string) => checkOrigin(http, origin) };
    return { key: instance.access.codes.redeem(door, presented) };
  },
  // Other users can read a command line, so a browser is launched with a code in place of a key.
  "POST /sign-in-codes": ({ instance, http }) => ({
    code: instance.access.codes.issue("main", http.var.caller.key).code,
  }),
  "GET /devices": listHolders,
  "POST /devices/pair": ({ instance, body, http }) =>
    instance.access.pair(http.var.caller.key, originIn(body.url), body.port),
  "POST /devices/revoke"(call) {
    call.instance.access.revokeDevices();
    return listHolders(call);
  },
  "POST /devices/:id/revoke"(call) {
    call.instance.access.revokeOne(call.params.id);
    return listHolders(call);
  },
  "POST /keys/revoke"(call) {
    call.instance.access.revokeAll();
    return listHolders(call);
  },
} satisfies Partial<Operations>;
