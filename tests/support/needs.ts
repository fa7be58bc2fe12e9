// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Whether this machine has what some tests need. Where it does not, they show as ignored, but in CI they fail. */
export function machineHas(what, isThere) {
  if (!isThere && Deno.env.get("CI")) {
    throw new Error(`In CI every test has to run, and this machine lacks ${what}.`);
  }
  return Boolean(isThere);
}
