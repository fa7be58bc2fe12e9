/** What waits on the person, and the ways of telling them. */
import { TEST_NOTIFICATION } from "../../core/attention/text.ts";
import { windowAddress } from "../notices/ports.ts";
import type { Operations } from "./operation.ts";

export const noticeOperations = {
  "GET /waits": ({ instance, query }) => instance.notifier.own.changesAfter(query.after),
  "POST /waits/take": ({ instance, body }) => instance.notifier.take(body.keys, body.claim),
  "POST /windows/:id"({ instance: { notifier: { windows, failures } }, params, body, door }) {
    const isDevice = door === "devices";
    return {
      notification: windows.report(params.id, body, isDevice),
      desktop_failure: isDevice ? null : failures.desktop,
      // The command's own words may hold a secret, so they stay on this machine.
      command_failure: failures.command && isDevice ? '"inbox status" says why.' : failures.command,
    };
  },
  // It only tells. No route sets or shows the command.
  "GET /notify"({ instance }) {
    const { after, failures } = instance.notifier;
    return { after, failure: failures.command, url: windowAddress(instance) };
  },
  "POST /notify/test": async ({ instance, body }) => ({
    failure: await instance.notifier.test(body.outlet, TEST_NOTIFICATION),
  }),
} satisfies Partial<Operations>;
