/** Runs in the server's scope, and reports what it may do there. */
self.onmessage = ({ data: { inside, outside, program } }) => {
  const tries = {
    inside: () => Deno.writeFileSync(inside, Deno.readFileSync(inside)),
    read: () => Deno.readFileSync(outside),
    write: () => Deno.writeTextFileSync(outside, "y"),
    run: () => new Deno.Command(program, { args: ["--version"] }).outputSync(),
    env: () => Deno.env.get("HOME"),
    sys: () => Deno.hostname(),
  };
  const outcomes = Object.entries(tries).map(([name, attempt]) => {
    try {
      attempt();
      return [name, "allowed"];
    } catch (error) {
      return [name, error.name];
    }
  });
  const otherHost = Deno.permissions.querySync({ name: "net", host: "example.invalid" }).state;
  self.postMessage({ ...Object.fromEntries(outcomes), otherHost });
};
