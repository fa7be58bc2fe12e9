/** A guess at how long a test file takes. It decides only the order in which the files start. */

/** These sit out real graces and timeouts, or repeat their scenarios for many hosts or seeds. */
const LONG = [
  /^tests\/hosts\/(wake|two_processes|quirks|crash|start|opencode_\w+)_test/,
  /^tests\/machines\//,
  /\/(faults_\w+|turns|wake|upgrade|walk|notifier|notify|addressing|delivery_model|shipping|browsers|sessions|session_changes)_test/,
];

/** Among the long files and among the rest, the one with more text is taken to be the longer. */
export const weightOf = (file) => Deno.statSync(file).size * (LONG.some((each) => each.test(file)) ? 100 : 1);
