/** A file behind a git filter is named in a diff, and its content is left out. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { factsOf, parseDiff } from "../../core/review/diff.ts";
import { diffOf } from "../support/diff.ts";
import { write } from "../support/files.ts";
import { commit } from "../support/review.ts";
import { POSIX, scenario } from "../support/sandbox.ts";

const LEFT_OUT = "behind a git filter, not compared";
const secret = (name) => `hunter2 in ${name}\n`.repeat(5);
const secrets = (...names) => Object.fromEntries(names.map((name) => [name, secret(name)]));

/** A real filter, by which the repository holds "uhagre2" where the disk has "hunter2". */
function encrypt(box) {
  for (const way of ["clean", "smudge"]) {
    box.git(box.project, "config", `filter.crypt.${way}`, "tr a-z n-za-m");
  }
}

/** What a diff says of each file, after a check that it has no secret in either form. */
async function factsIn(box, agent, revision) {
  const diff = await diffOf(box, agent, revision);
  assert.doesNotMatch(diff, /hunter2|uhagre2/);
  assert.deepEqual([...box.holding("hunter2"), ...box.holding("uhagre2")], []);
  return Object.fromEntries(
    parseDiff(diff).map((file) => [file.path, factsOf(file).join("; ") || `+${file.added}`]),
  );
}

scenario(
  "a filtered file is only named, whatever happened to it and wherever its attribute is",
  async (box) => {
    encrypt(box);
    write(join(box.project, ".git/info/attributes"), "*.info filter=crypt\n");
    box.git(
      box.project,
      "config",
      "core.attributesFile",
      write(join(box.root, "own"), "*.own filter=crypt\n"),
    );
    const odd = ['q"uote\n設計.key', "a b/c b/*.key"];
    const touched = ["same.key", "a.info", "a.own", "deep/er/a.pem", ...odd];
    commit(box, {
      ".gitattributes": "[attr]secret filter=crypt\n*.key secret\nopen.key -filter\n",
      "deep/.gitattributes": "*.pem filter=crypt\n",
      "open.key": "one\n",
      ...secrets(...touched, "changed.key", "gone.key"),
    });
    for (const name of touched) Deno.utimeSync(join(box.project, name), 1, 1);
    for (const name of ["changed.key", "staged.key", "loose.key"]) {
      write(
        join(box.project, name),
        secret("new"),
      );
    }
    write(join(box.project, "open.key"), "two\n");
    Deno.removeSync(join(box.project, "gone.key"));
    box.git(box.project, "add", "staged.key");
    const changed = {
      "open.key": "+1",
      "changed.key": LEFT_OUT,
      "gone.key": `deleted; ${LEFT_OUT}`,
      "staged.key": `added; ${LEFT_OUT}`,
      "loose.key": `added; ${LEFT_OUT}`,
    };
    const agent = await box.agent({ cwd: join(box.project, "deep") });
    assert.deepEqual(await factsIn(box, agent, "HEAD"), {
      ...changed,
      ...Object.fromEntries(touched.map((name) => [name, LEFT_OUT])),
    });
    commit(box, {});
    for (const range of ["HEAD~..HEAD", "HEAD~...HEAD"]) {
      assert.deepEqual(
        await factsIn(box, agent, range),
        changed,
      );
    }
  },
  { ignore: !POSIX },
);

scenario("a file stays out of a diff that moves it to or from a filter", async (box) => {
  encrypt(box);
  commit(box, {
    ".gitattributes": "*.key filter=crypt\n",
    "freed/.gitattributes": "*.txt filter=crypt\n",
    ...secrets("out.key", "in.txt", "freed/a.txt", "locked/a.txt"),
  });
  box.git(box.project, "mv", "out.key", "out.txt");
  box.git(box.project, "rm", "-q", "freed/.gitattributes");
  Deno.renameSync(join(box.project, "in.txt"), join(box.project, "in.key"));
  write(join(box.project, "locked/.gitattributes"), "a.txt filter=crypt\n");
  write(join(box.project, "locked/a.txt"), secret("new"));
  for (const name of ["out.txt", "freed/a.txt"]) Deno.utimeSync(join(box.project, name), 1, 1);
  const agent = await box.agent();
  assert.partialDeepStrictEqual(await factsIn(box, agent, "HEAD"), {
    "out.txt": `added; ${LEFT_OUT}`,
    "in.key": `renamed from in.txt; ${LEFT_OUT}`,
    "freed/a.txt": LEFT_OUT,
    "locked/a.txt": LEFT_OUT,
  });

  // Neither end of this range is checked out, so only its own commits have the attribute.
  box.git(box.project, "add", "locked");
  box.git(box.project, "commit", "-qm", "Lock", "locked");
  box.git(box.project, "rm", "-qrf", "locked");
  assert.deepEqual(await factsIn(box, agent, "HEAD~..HEAD"), {
    "locked/.gitattributes": "added",
    "locked/a.txt": LEFT_OUT,
  });
}, { ignore: !POSIX });

scenario("git does not apply a diff with a filtered file as if that were empty", async (box) => {
  commit(box, { ".gitattributes": "*.key filter=crypt\n" });
  const path = write(join(box.project, "new.key"), secret("new"));
  const diff = await diffOf(box, await box.agent(), "HEAD");
  Deno.removeSync(path);
  assert.match((await box.exec(["git", "apply"]).finish(diff)).stderr, /new\.key: patch does not apply/);
});
