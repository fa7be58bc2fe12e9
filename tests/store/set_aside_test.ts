/** The files of a log that is missing for a while are kept, and a delete still erases at once. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { sweepBlobs } from "../../inbox/threads/attachments.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { projectOf } from "../../inbox/threads/find.ts";
import { saveDraft } from "../../inbox/threads/save_draft.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { putBlob } from "../../store/blobs.ts";
import { ownedPaths } from "../../store/purge.ts";
import { filesIn, read, write } from "../support/files.ts";
import { TemporaryInbox } from "../support/history.ts";
import { scenario } from "../support/sandbox.ts";

const DAY = 24 * 3_600_000;

const attachedFiles = (dir) => filesIn(dir).filter((path) => /[\\/](blobs|copies)[\\/]/.test(path));
/** What the blobs and copies hold. */
const contents = ({ dir }) => attachedFiles(dir).map(read).filter(Boolean).sort();

function passDays({ dir }, days) {
  for (const path of attachedFiles(dir)) {
    const time = new Date(Math.max(0, Number(Deno.statSync(path).mtime) - days * DAY));
    Deno.utimeSync(path, time, time);
  }
}

/** Moves a file or folder out of the way, and returns the function that puts it back. */
function takeAway(path) {
  Deno.renameSync(path, `${path}.away`);
  return () => Deno.renameSync(`${path}.away`, path);
}

async function upload({ inbox }, text) {
  const { sha256 } = await putBlob(inbox.writer, ReadableStream.from([new TextEncoder().encode(text)]));
  return { sha256, name: "a.txt" };
}

/** A thread in which the person has sent a file, so that there is a blob and a copy. */
async function threadWith(temporary, text, root = "/work") {
  const { id } = temporary.post("Send it", { root: () => root });
  await sendFile(temporary, id, text);
  return id;
}

async function sendFile(temporary, id, text) {
  sendReply(temporary.inbox, id, { idempotency_key: text, attachments: [await upload(temporary, text)] });
}

const test = (name, body) =>
  Deno.test({ name, sanitizeOps: false }, async () => {
    using temporary = new TemporaryInbox();
    await body(temporary);
  });

scenario("after a start without projects/, a thread comes back with all its files", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Look", { attachments: [write(join(box.project, "a"), "theirs")] });
  const mine = { sha256: (await box.upload("mine")).sha256, name: "b" };
  await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "", attachments: [mine] });
  await box.reply(thread_id, "", { attachments: [mine], draft_revision: 1 });
  await agent.client.close();
  await box.ok(["stop"]);
  passDays(box, 100);
  const putBack = takeAway(join(box.dir, "projects"));
  await box.start();
  passDays(box, 29);
  await box.ok(["restart"]);
  assert.deepEqual(await box.rows(), []);
  putBack();

  const [message, reply] = (await box.thread(thread_id)).messages;
  const headers = { authorization: `Bearer ${box.key}` };
  const served = async ({ attachments: [{ sha256 }] }) =>
    (await fetch(`${box.registry.url}/api/inbox/blobs/${sha256}`, { headers })).text();
  assert.deepEqual([await served(message), await served(reply)], ["theirs", "mine"]);
  assert.equal(read(/, at (.*)$/.exec(reply.body)[1]), "mine");
});

test("what is set aside goes after 30 days in a row, and a purge covers it", async (temporary) => {
  await threadWith(temporary, "file");
  const sweepAfter = (days) => (passDays(temporary, days), sweepBlobs(temporary.inbox), contents(temporary));
  const putBack = takeAway(temporary.logOf());
  assert.deepEqual([sweepAfter(40), sweepAfter(20)], Array(2).fill(["file", "file"]));
  putBack();
  sweepAfter(0);
  takeAway(temporary.logOf());
  assert.deepEqual([sweepAfter(20), sweepAfter(20)], Array(2).fill(["file", "file"]));
  assert.deepEqual(
    attachedFiles(temporary.dir).filter((path) => !ownedPaths(temporary.dir).includes(path)),
    [],
  );
  sweepAfter(11);
  assert.deepEqual(attachedFiles(temporary.dir), []);
});

for (const trouble of ["missing", "unreadable"]) {
  test(`a delete erases its own files, and no others, while another log is ${trouble}`, async (temporary) => {
    const doomed = await threadWith(temporary, "own");
    await sendFile(temporary, doomed, "shared");
    const other = await threadWith(temporary, "other", "/other");
    await sendFile(temporary, other, "shared");
    passDays(temporary, 100);
    const log = temporary.logOf("/other");
    const text = read(log);
    if (trouble === "missing") Deno.removeSync(log);
    else write(log, `${text}{"v":99}\n`);
    deleteThread(temporary.inbox, doomed);
    assert.deepEqual(contents(temporary), ["other", "other", "shared", "shared"]);
    write(log, text);
    deleteThread(temporary.inbox, other);
    assert.deepEqual(attachedFiles(temporary.dir), []);
  });
}

test("a sweep notes the users of blobs that have no notes, as an earlier release left them", async (temporary) => {
  const doomed = await threadWith(temporary, "shared");
  await threadWith(temporary, "shared", "/other");
  for (const path of attachedFiles(temporary.dir)) if (!read(path)) Deno.removeSync(path);
  sweepBlobs(temporary.inbox);
  takeAway(temporary.logOf("/other"));
  deleteThread(temporary.inbox, doomed);
  assert.deepEqual(contents(temporary), ["shared", "shared"]);
});

test("a delete also erases what was set aside when its log was rolled back", async (temporary) => {
  const { id } = temporary.post("Early");
  const { id: project } = projectOf(temporary.inbox, temporary.post("Stays").id);
  const early = read(temporary.logOf());
  await sendFile(temporary, id, "in the thread");
  await threadWith(temporary, "in the project");
  write(temporary.logOf(), early);
  sweepBlobs(temporary.inbox);
  assert.equal(contents(temporary).length, 4);
  deleteThread(temporary.inbox, id);
  assert.deepEqual(contents(temporary), ["in the project", "in the project"]);
  await deleteProject(temporary.inbox, project);
  assert.deepEqual(attachedFiles(temporary.dir), []);
});

test("a file that is taken out of a draft goes at the next sweep, unless a missing log has it", async (temporary) => {
  const { id } = temporary.post("Send it");
  await threadWith(temporary, "shared", "/other");
  const attachments = [await upload(temporary, "dropped"), await upload(temporary, "shared")];
  saveDraft(temporary.inbox, id, { revision: 0, text: "", attachments });
  takeAway(temporary.logOf("/other"));
  saveDraft(temporary.inbox, id, { revision: 1, text: "No files" });
  sweepBlobs(temporary.inbox);
  assert.deepEqual(contents(temporary), ["shared", "shared"]);
});
