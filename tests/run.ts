/** Runs the `quick` tests, the `slow` ones, or `all`. Further arguments go to `deno test`. */

/** These have runners of their own, which install what they need. */
const APART = ["tests/hosts", "tests/desktop"];
const SLOW = [
  "tests/window",
  "tests/machines",
  "tests/scripts",
  "tests/cli/connect*_test.ts",
  "tests/cli/odd_*_test.ts",
  "tests/*/faults_*_test.ts",
  "tests/agent/delivery_model_test.ts",
  "tests/store/history_test.ts",
  "tests/store/changed_files_test.ts",
];
const SELECTIONS = {
  quick: [`--ignore=${[...APART, ...SLOW].join(",")}`, "tests"],
  slow: SLOW,
  all: [`--ignore=${APART.join(",")}`, "tests"],
};

const [name, ...more] = Deno.args;
const args = ["test", "-A", "--no-check", "--parallel", ...SELECTIONS[name], ...more];
Deno.exit((await new Deno.Command(Deno.execPath(), { args }).spawn().status).code);
