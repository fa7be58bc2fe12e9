/** What waits on the person, and the ways of telling them. */
import { TEST_NOTIFICATION } from "../../core/attention/text.ts";
import { windowAddress } from "../notices/ports.ts";
import type { Operations } from "./operation.ts";

export const noticeOperations = {
  "GET /waits": ({ instance, query }) => instance.notifier.own.changesAfter(query.after),
  "POST /waits/take": ({ instance, body }) => instance.notifier.take(body.keys, body.claim),
  "POST /windows/:id": ({ instance: { notifier }, params, body, door }) => ({
    notification: notifier.windows.report(params.id, body, door === "devices"),
    desktop_failure: notifier.failures.desktop,
    command_failure: notifier.failures.command,
  }),
  // It only tells. No route sets or shows the command.
  "GET /notify"({ instance }) {
    const { after, failures } = instance.notifier;
    return { after, failure: failures.command, url: windowAddress(instance) };
  },
  "POST /notify/test": async ({ instance, body }) => ({
    failure: await instance.notifier.test(body.outlet, TEST_NOTIFICATION),
  }),
} satisfies Partial<Operations>;
