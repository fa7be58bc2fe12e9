/** Whatever differs is in a diff, or named in it as left out. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { factsOf, parseDiff } from "../../core/review/diff.ts";
import { readBlobText } from "../../store/blobs.ts";
import { diffOf } from "../support/diff.ts";
import { write } from "../support/files.ts";
import { commit } from "../support/review.ts";
import { POSIX, scenario } from "../support/sandbox.ts";

const factsIn = (diff) =>
  Object.fromEntries(
    parseDiff(diff).map((file) => [file.path, factsOf(file).join("; ") || `+${file.added}`]),
  );

async function sent(box, agent, diff = "HEAD") {
  const { thread_id, warnings } = await agent.send("Look", { diff });
  const [{ sha256 }] = (await box.thread(thread_id)).messages[0].attachments;
  return { facts: factsIn(readBlobText(box.dir, sha256)), warnings };
}

scenario(
  "edits inside a submodule and an untracked repository are named, and a clean one is not",
  async (box) => {
    const [library, deep] = [box.repository("library"), box.repository("deep")];
    const submodule = (folder, ...args) =>
      box.git(folder, "-c", "protocol.file.allow=always", "submodule", "-q", ...args);
    commit(box, { a: "1\n" }, deep);
    submodule(library, "add", deep, "deep");
    commit(box, { a: "1\n", ".gitignore": "*.log\n" }, library);
    for (const name of ["clean", "édited one", "grown", "moved", "both", "nested", "absent"]) {
      submodule(
        box.project,
        "add",
        library,
        name,
      );
    }
    submodule(box.project, "update", "--init", "--recursive", "nested");
    commit(box, {});
    submodule(box.project, "deinit", "absent");
    for (const name of ["moved", "both"]) commit(box, { a: "2\n" }, join(box.project, name));
    for (const name of ["clean/a.log", "édited one/a", "grown/new", "both/a", "nested/deep/a"]) {
      write(
        join(box.project, name),
        "3\n",
      );
    }
    Deno.utimeSync(join(box.project, "clean/a"), 1, 1);
    box.git(box.project, "clone", "-q", deep, "loose");

    const inside = "edits inside a submodule, not compared";
    assert.deepEqual(await sent(box, await box.agent()), {
      facts: {
        "both": "+1",
        "moved": "+1",
        "both/": inside,
        "édited one/": inside,
        "grown/": inside,
        "nested/": inside,
        "loose/": "added; a repository of its own, not compared",
      },
      warnings: [
        "Left out of the diff (edits inside a submodule): both/, grown/, nested/, édited one/.",
        "Left out of the diff (a repository of its own): loose/.",
      ],
    });
  },
);

scenario("a huge file is listed with its size, and of many large ones the largest are", async (box) => {
  const path = (name) => join(box.project, name);
  const grow = (name, size) => Deno.truncateSync(write(path(name), "x\n"), size);
  commit(box, { small: "1\n", tracked: "1\n", gone: "1\n" });
  write(path("small"), "2\n");
  // With a deleted file, git would read each new one to look for a rename.
  Deno.removeSync(path("gone"));
  grow("tracked", 3e9);
  grow("dump é.sql", 3e9);
  grow("data.csv", 30e6);
  const agent = await box.agent();
  assert.deepEqual(await sent(box, agent), {
    facts: {
      "small": "+1",
      "gone": "deleted",
      "tracked": "too large: 3.0 GB, not compared",
      "dump é.sql": "added; too large: 3.0 GB, not compared",
      "data.csv": "added; too large: 30.0 MB, not compared",
    },
    warnings: [
      "Left out of the diff (too large): data.csv (30.0 MB), tracked (3.0 GB), dump é.sql (3.0 GB).",
    ],
  });

  for (const name of ["tracked", "dump é.sql"]) Deno.removeSync(path(name));
  commit(box, {});
  assert.equal(
    (await sent(box, agent, "HEAD~..HEAD")).facts["data.csv"],
    "added; too large: 30.0 MB, not compared",
  );

  for (const size of [8, 9, 10]) write(path(`wide${size}`), `${"x".repeat(99_999)}\n`.repeat(size * 10));
  write(path("long"), "x\n".repeat(500_001));
  assert.deepEqual((await sent(box, agent)).facts, {
    long: "added; too large: 1.0 MB, not compared",
    wide8: "added",
    wide9: "added",
    wide10: "added; too large: 10.0 MB, not compared",
  });
}, { ignore: !POSIX });

scenario("a diff is git's own, whatever state the index is in", async (box) => {
  const [path, git] = [(name) => join(box.project, name), (...args) => box.git(box.project, ...args)];
  const names = ["conflict", "unstaged", "undone", "link", "folder", "run", "touched", "away/staged"];
  commit(box, { ...Object.fromEntries(names.map((name) => [name, `${name}\n`])), crlf: "a\r\nb\r\n" });
  git("switch", "-qc", "other");
  commit(box, { conflict: "theirs\n" });
  git("switch", "-q", "main");
  commit(box, { conflict: "ours\n" });
  await box.exec(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "merge", "other"]).finish();
  git("config", "core.autocrlf", "true");
  git("config", "core.safecrlf", "false");
  for (const name of ["undone", "away/staged", "fleeting", "intended", "unstaged"]) {
    write(path(name), "new\n");
  }
  git("add", "undone", "away/staged", "fleeting");
  git("add", "-N", "intended");
  git("rm", "-qf", "--cached", "unstaged");
  git("update-index", "--skip-worktree", "away/staged");
  for (const name of ["away/staged", "fleeting", "link", "folder"]) Deno.removeSync(path(name));
  write(path("undone"), "undone\n");
  write(path("folder/file"), "file\n");
  write(path("crlf"), "a\r\nc\r\n");
  Deno.symlinkSync("run", path("link"));
  Deno.chmodSync(path("run"), 0o755);
  Deno.utimeSync(path("touched"), 1, 1);
  const diff = await diffOf(box, await box.agent(), "HEAD");
  assert.match(diff, /\+<<<<<<< /);
  git("add", "-N", "unstaged", "folder");
  assert.equal(diff.trim(), git("diff", "HEAD").trim());
}, { ignore: !POSIX });
