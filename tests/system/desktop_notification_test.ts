/** The text of a desktop notification, which no command line may hold. */
import assert from "node:assert/strict";
import { macScript } from "../../system/desktop_notification.ts";
import { shownByScript } from "../support/desktop.ts";
import { LINUX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("with no bus, notify-send gets neither the subject nor the project", async (box) => {
  await (await box.agent()).send("x", { subject: "Rotate hunter2?" });
  await until(() => box.recorded("notified").length);
  assert.doesNotMatch(box.recorded("notified").join(), /hunter2|shop/);
}, { ignore: !LINUX });

Deno.test("in the script for macOS, any text stays text", () => {
  const texts = ['"); throw 1; ("', "C:\\new\n\u2028 für 🙂 ${x}"];
  assert.deepEqual(shownByScript(macScript(...texts)), texts);
  assert.match(macScript(...texts), /^[ -~\n]+$/);
});
