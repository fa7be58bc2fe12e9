/** The diff that an agent's process asks git for. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import * as fc from "fast-check";
import { parseDiff } from "../../core/review/diff.ts";
import { piecesOf, readPieces } from "../../store/pieces.ts";
import { diffOf } from "../support/diff.ts";
import { filesIn, read, write } from "../support/files.ts";
import { commit } from "../support/review.ts";
import { POSIX, ROOT, scenario } from "../support/sandbox.ts";

const pathsIn = (diff) => parseDiff(diff).map(({ path }) => path);

scenario(
  "a diff has the new files but no ignored one, whatever the display settings, and changes nothing",
  async (box) => {
    commit(box, {
      ".gitignore": "*.log\n",
      "src/a.txt": "1\n\n3\n4\n5\n6\n7\n8\n",
      "same.bin": "\0",
      "b.txt": "b\n",
    });
    const files = {
      "src/a.txt": "1\n\n3\nfour\n5\n6\n7\n8\n",
      "né w.txt": "new\n",
      "empty": "",
      "same.bin": "\0",
      "b.txt": "b\n",
    };
    for (const [name, text] of Object.entries(files)) write(join(box.project, name), text);
    for (const name of ["a.log", "a.env", "a.local"]) write(join(box.project, name), "secret\n");
    write(join(box.home, ".config/git/ignore"), "*.env\n");
    write(join(box.project, ".git/info/exclude"), "*.local\n");
    box.git(box.project, "update-index", "--split-index");
    const agent = await box.agent({ cwd: join(box.project, "src"), env: { GIT_DIFF_OPTS: "-u0" } });
    const plain = await diffOf(box, agent, "HEAD");
    assert.deepEqual(pathsIn(plain), ["empty", "né w.txt", "src/a.txt"]);
    assert.equal(parseDiff(plain)[2].hunks[0].length, 8);

    write(
      join(box.home, ".gitconfig"),
      "[color]\nui=always\n[diff]\nnoprefix=true\ncontext=0\nrelative=true\nsuppressBlankEmpty=true\n[core]\nabbrev=20\nquotepath=false\n",
    );
    const snapshot = () =>
      filesIn(join(box.project, ".git")).map((path) => [path, Deno.readFileSync(path).toHex()]);
    const before = snapshot();
    assert.equal(await diffOf(box, agent, "HEAD"), plain);
    assert.deepEqual(snapshot(), before);
  },
);

scenario(
  "a diff follows the person's attributes, and has a file that came back into a sparse checkout",
  async (box) => {
    commit(box, { "a/one.txt": "1\n", "a/two.md": "2\n", "b/back.js": "3\n", "b/away.js": "4\n" });
    box.git(box.project, "sparse-checkout", "set", "a");
    write(join(box.project, ".git/info/attributes"), "*.txt text eol=crlf\n");
    write(join(box.home, ".config/git/attributes"), "*.md text eol=crlf\n");
    for (const [name, text] of [["a/one.txt", "1\r\n"], ["a/two.md", "2\r\n"], ["b/back.js", "5\n"]]) {
      write(
        join(box.project, name),
        text,
      );
    }
    assert.deepEqual(pathsIn(await diffOf(box, await box.agent(), "HEAD")), ["b/back.js"]);
  },
);

scenario("no program that git's config names is run for a diff", async (box) => {
  const inner = join(box.project, "inner");
  Deno.mkdirSync(inner);
  box.git(inner, "init", "-q");
  commit(box, { "a.txt": "inner\n", ".gitattributes": "* filter=x\n" }, inner);
  commit(box, { "a.txt": "one\n", ".gitattributes": "*.txt filter=x diff=x\n*.md filter=y\n" });
  box.recorder("spy", "ran");
  const spy = join(box.bin, "spy");
  const config = `[core]\nfsmonitor=${spy}\npager=${spy}\n[filter "x"]\nclean=${spy}\nrequired=true\n` +
    `[filter "y"]\nprocess=${spy}\n[diff]\nexternal=${spy}\n[diff "x"]\ntextconv=${spy}\ncommand=${spy}\n`;
  for (
    const path of [join(box.home, ".gitconfig"), join(box.project, ".git/config"), join(inner, ".git/config")]
  ) {
    write(path, read(path) + config);
  }
  write(join(box.project, ".git/hooks/post-index-change"), read(spy), 0o755);
  for (const name of ["a.txt", "new.txt", "new.md", "inner/a.txt"]) write(join(box.project, name), "other\n");
  const agent = await box.agent({
    env: { GIT_EXTERNAL_DIFF: spy, GIT_CONFIG_PARAMETERS: `'filter.x.clean=${spy}'` },
  });
  assert.deepEqual(pathsIn(await diffOf(box, agent, "HEAD")), ["a.txt", "new.md", "new.txt", "inner/"]);
  assert.deepEqual(box.recorded("ran"), []);
  await box.exec(["git", "diff", "HEAD"]).finish();
  assert.notDeepEqual(box.recorded("ran"), [], "git itself does run them");
}, { ignore: !POSIX });

scenario(
  "a diff takes ranges, a linked worktree and a first commit, and says why it refuses",
  async (box) => {
    const agent = await box.agent();
    write(join(box.project, "base.txt"), "base\n");
    assert.deepEqual(pathsIn(await diffOf(box, agent, "HEAD")), ["base.txt"]);
    commit(box, {});
    const linked = join(box.root, "linked");
    box.git(box.project, "worktree", "add", "-q", "-b", "topic", linked);
    commit(box, { "topic.txt": "topic\n" }, linked);
    commit(box, { "main.txt": "main\n" });
    write(join(linked, "loose.txt"), "loose\n");
    assert.deepEqual(pathsIn(await diffOf(box, agent, "main..topic")), ["main.txt", "topic.txt"]);
    assert.deepEqual(pathsIn(await diffOf(box, agent, "main...topic")), ["topic.txt"]);
    for (
      const [diff, paths] of [
        ["HEAD", ["loose.txt"]],
        ["main...WORKTREE", ["loose.txt", "topic.txt"]],
        ["main..WORKTREE", ["loose.txt", "main.txt", "topic.txt"]],
      ]
    ) assert.deepEqual(pathsIn(await diffOf(box, agent, diff, { project_path: linked })), paths);

    const sent = (await box.rows()).length;
    const output = join(box.root, "output");
    for (
      const [input, why] of [
        [{ diff: "nope" }, /knows no revision "nope"/],
        [{ diff: "HEAD:base.txt" }, /knows no revision/],
        [{ diff: `--output=${output}` }, /looks like an option/],
        [{ diff: `main..--output=${output}` }, /looks like an option/],
        [{ diff: "HEAD" }, /The diff is empty/],
        [{ diff: "main...WORKTREE" }, /nothing changed in main...WORKTREE. Nothing was sent/],
        [{ diff: "--- a/x\n+++ b/x\n" }, /holds no patch/],
        [{ diff: "HEAD", project_path: box.home }, /is not a git repository. Nothing was sent/],
      ]
    ) assert.match(await agent.refused("send_message", { body: "Look", ...input }), why);
    assert.match(
      await (await box.direct()).refused("send_message", { body: "Look", diff: "HEAD" }),
      /needs the stdio shim/,
    );
    assert.deepEqual([(await box.rows()).length, read(output)], [sent, ""]);
  },
);

scenario("after random edits, every line of the diff is that line of that file", async (box) => {
  const odd = POSIX ? ['q"uote', "tab\there", "new\nline", "back\\slash", "ends in space ", "*"] : [];
  const name = fc.constantFrom("a.ts", "b/a.ts", "a b/c b/d", "設計.md", "-- x", "dev/null", ...odd);
  const line = fc.constantFrom(
    ...[
      "",
      "--",
      "-- x",
      "-- ",
      "++ b/x",
      "@@ -1 +1 @@",
      "diff --git a/x b/x",
      "\\ No newline at end of file",
    ],
    ...["a\rb", "\u2028", "\ufeffé", "one", "two", "three"],
  );
  const lines = fc.array(line, { maxLength: 30, size: "max" });
  const file = fc.record({
    name,
    before: fc.option(lines),
    movedTo: fc.option(name, { freq: 2 }),
    edits: fc.option(
      fc.array(fc.tuple(fc.nat(30), fc.nat(2), fc.array(line, { maxLength: 2 })), { maxLength: 3 }),
    ),
    ending: fc.constantFrom("\n", "\r\n"),
    closed: fc.tuple(fc.boolean(), fc.boolean()),
  });
  const agent = await box.agent();
  let round = 0;
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(file, { selector: ({ name }) => name, minLength: 3 }), async (files) => {
      const folder = box.repository(`round${round++}`);
      const versions = { old: new Map(), new: new Map([["always new", "x"]]) };
      for (const { name, before, movedTo, edits, ending, closed } of files) {
        const textOf = (lines, isClosed) => lines.join(ending) + (isClosed && lines.length ? ending : "");
        if (before) versions.old.set(name, textOf(before, closed[0]));
        const after = edits?.reduce((all, [at, cut, put]) => all.toSpliced(at, cut, ...put), before ?? []);
        if (after) versions.new.set(movedTo ?? name, textOf(after, closed[1]));
      }
      commit(box, Object.fromEntries(versions.old), folder);
      for (const path of versions.old.keys()) Deno.removeSync(join(folder, path));
      for (const [path, text] of versions.new) write(join(folder, path), text);

      const patch = await diffOf(box, agent, "HEAD", { project_path: folder });
      const shown = parseDiff(patch);
      const { before } = piecesOf(box.dir, createHash("sha256").update(patch).digest("hex"));
      assert.deepEqual(
        new Map(before.map(([path, piece]) => [path, readPieces(box.dir, [piece]).toString()])),
        new Map(
          shown.filter(({ status }) => ["changed", "renamed"].includes(status))
            .map(({ path, oldPath = path }) => [path, versions.old.get(oldPath)]),
        ),
      );
      const changed = [...new Set([...versions.old.keys(), ...versions.new.keys()])]
        .filter((path) => versions.old.get(path) !== versions.new.get(path));
      assert.deepEqual(
        shown.flatMap(({ path, oldPath }) => [path, oldPath ?? []].flat()).sort(),
        changed.sort(),
      );
      for (const { path, oldPath = path, hunks, added, removed } of shown) {
        const real = { old: versions.old.get(oldPath), new: versions.new.get(path) };
        const split = (side) => real[side] ? real[side].split(/(?<=\n)/) : [];
        assert.equal(added - removed, split("new").length - split("old").length);
        for (const line of hunks.flat()) {
          for (const side of ["old", "new"].filter((side) => line[side])) {
            assert.equal(
              line.text + { lf: "\n", crlf: "\r\n", none: "" }[line.ending],
              split(side)[line[side] - 1],
            );
          }
        }
      }
    }),
    { seed: Number(Deno.env.get("INBOX_TEST_SEED") ?? 1), numRuns: Deno.env.has("INBOX_STRESS") ? 500 : 30 },
  );
});

function history(...args) {
  const { success, stdout } = new Deno.Command("git", { args, cwd: ROOT, env: { GIT_CONFIG_GLOBAL: "" } })
    .outputSync();
  return success ? new TextDecoder().decode(stdout) : "";
}

Deno.test("the diff of every commit of this project has git's own counts", {
  ignore: !history("rev-parse", "HEAD"),
}, () => {
  for (const id of history("rev-list", "--no-merges", "HEAD").trim().split("\n")) {
    const show = (...args) => history("diff-tree", "--root", "-r", "-M", "--no-commit-id", ...args, id);
    const expected = [...show("--numstat", "-z").matchAll(/(\S+)\t(\S+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)].map((
      [, ...rest],
    ) => rest);
    const counted = (expected.length ? parseDiff(show("-p")) : []).map(({ isBinary, added, removed, path }) =>
      isBinary ? ["-", "-", path] : [`${added}`, `${removed}`, path]
    );
    assert.deepEqual(counted, expected, id);
  }
});
