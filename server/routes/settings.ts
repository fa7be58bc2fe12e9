/** The person's routes for the Inbox itself, and for its machines. */
import { readSettings, writeSettings } from "../../store/settings.ts";
import { OK, type Operations } from "./operation.ts";

export const settingOperations = {
  "GET /settings": ({ inbox }) => readSettings(inbox.dir),
  "POST /settings"({ instance, inbox, body }) {
    const chosen = { ...readSettings(inbox.dir), ...body };
    inbox.writer.write(() => writeSettings(inbox.dir, chosen));
    instance.notifier.settingsChanged();
    return chosen;
  },
  "POST /restart"({ instance }) {
    instance.tell({ type: "restart" });
    return OK;
  },
  "POST /notice/dismiss"({ instance, inbox }) {
    instance.notice = null;
    inbox.watch.changed();
    return OK;
  },
  "GET /machines": ({ instance }) => instance.machines.list,
  "POST /machines/:name/retry"({ instance, params }) {
    instance.machines.find(params.name).tryNow();
    return OK;
  },
} satisfies Partial<Operations>;
