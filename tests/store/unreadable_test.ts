/** One project's log cannot be read while the Inbox runs. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { answerPrompt, liveSession, sessionsOf } from "../support/live_session.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const SPOIL = {
  "has a line of a newer format": (log) => write(log, '{"v":99}\n'),
  "is a link to itself": (log) => (Deno.removeSync(log), Deno.symlinkSync(log, log)),
};

for (const [fault, spoil] of Object.entries(SPOIL)) {
  scenario(`while a log ${fault}, sessions, prompts, notifications and other projects work`, async (box) => {
    await box.ok(["notify", "--after", "0", "--", "sh", "-c", `cat >> '${join(box.root, "pushed")}'`]);
    const host = await liveSession(box);
    const { thread_id: hidden, cursor } = await host.ask("Hidden");
    await box.api(`threads/${hidden}/seen`, { seq: cursor });
    const [log] = box.logFiles;
    const whole = read(log);
    spoil(log);

    assert.partialDeepStrictEqual(await sessionsOf(box), [{ project: { name: "shop" } }]);
    assert.deepEqual((await box.api("threads")).damaged, [{ file: log, line: 1 }]);
    const prompt = await host.raise();
    await until(() => /permission prompt/.test(box.recorded("pushed")), "the prompt's notification");
    const denying = answerPrompt(box, prompt, { selected: ["Deny"] });
    await host.next("dialog/answer", "taken");
    assert.equal((await denying).confirmed, true);

    const { thread_id } = await host.call("send_message", {
      body: "Shown",
      project_path: box.repository("other"),
    });
    await box.reply(thread_id, "Go");
    assert.match((await host.next("wake/put", "delivered")).text, /Go/);
    for (const path of ["projects", "decisions", "threads?q=shown", "sessions?machines=true"]) {
      assert.equal((await box.api(path)).status, 200, path);
    }

    Deno.removeSync(log);
    write(log, whole);
    assert.match((await sessionsOf(box))[0].project.id, /^prj_/);
    assert.deepEqual((await box.api("threads")).damaged, []);
  }, { ignore: !POSIX });
}
