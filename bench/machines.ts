/** Joined machines: the first list with ten of them, and how soon a far question shows. */
import type { Page } from "playwright-core";
import { browse } from "../tests/support/browser.ts";
import { joined, otherMachine } from "../tests/support/machines.ts";
import { ask } from "../tests/support/questions.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { sshd } from "../tests/support/sshd.ts";
import { interleaved, report, summary, timed } from "./measure.ts";
import { untilListed } from "./sessions.ts";

/** On each machine. It fills the first page of one alone. */
const THREADS = 50;

/** Each round loads the page anew, and ends when the title counts the threads of every machine. */
async function loading(box: Sandbox, machines: number): Promise<() => Promise<number>> {
  for (let i = 0; i < machines; i++) {
    const agent = await (await joined(box, `box${i}`)).direct();
    for (let n = 0; n < THREADS; n++) await agent.send(ask(`Question ${n}?`));
  }
  const page: Page = await (await browse(box)).tab();
  await page.addInitScript((title) => {
    const listed = new Promise((done) =>
      new MutationObserver(() => {
        if (document.title === title && document.querySelector(".row")) done(performance.now());
      }).observe(document, { subtree: true, childList: true })
    );
    Object.assign(globalThis, { listed });
  }, `(${machines * THREADS}) Inbox`);
  return async () => {
    await page.reload();
    return page.evaluate<number>("listed");
  };
}

export async function tenMachines(): Promise<void> {
  await using ten = new Sandbox();
  await using one = new Sandbox();
  const [own, theirs] = await interleaved(30, [await loading(ten, 10), await loading(one, 1)]);
  report("Loading the window to its first list, with 10 machines", own, "the same with one", theirs);
}

export async function overSsh(): Promise<void> {
  await using near = new Sandbox();
  const far = otherMachine(near);
  await sshd(near, far);
  await near.ok(["machine", "add", "devbox"]);
  const page: Page = await (await browse(near)).tab();
  const [there, here] = [await far.agent(), await near.agent()];
  const asking = (agent: typeof here) => (): Promise<number> => {
    const body = crypto.randomUUID();
    return untilListed(page, body, () => agent.send(body));
  };
  const [own, theirs] = await interleaved(40, [asking(there), asking(here)]);
  report("A far message to its row in the window, over ssh", own, "the same for a near one", theirs);

  const [uploads, during]: [number[], number[]] = [[], []];
  for (let round = 0; round < 10; round++) {
    const body = new Uint8Array(25 * 1024 * 1024).fill(round);
    const upload = timed(() => near.upload(body, "machines/devbox/blobs"));
    during.push(await asking(there)());
    uploads.push(await upload);
  }
  report("The same during an upload of 25 MiB", summary(during), "the upload", summary(uploads));
}
