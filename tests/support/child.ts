// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A child process whose output is collected as it comes. */
export class Child {
  stdout = "";
  stderr = "";
  pid;

  constructor([program, ...args], options) {
    this.process = new Deno.Command(program, {
      args,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      ...options,
    }).spawn();
    this.pid = this.process.pid;
    this.input = this.process.stdin.getWriter();
    const collect = async (name) => {
      for await (const text of this.process[name].pipeThrough(new TextDecoderStream())) this[name] += text;
    };
    void this.process.status.then(() => this.ended = true);
    this.done = Promise.all([this.process.status, collect("stdout"), collect("stderr")])
      .then(([{ code, signal }]) => ({ code, signal, stdout: this.stdout, stderr: this.stderr }));
  }

  /** Resolves with false once the process no longer reads. */
  write(data) {
    return this.input.write(typeof data === "string" ? new TextEncoder().encode(data) : data).then(
      () => true,
      () => false,
    );
  }

  /** Its stdout as JSON lines. */
  get messages() {
    return this.stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  }

  async finish(input = "") {
    if (input.length) await this.write(input);
    await this.input.close().catch(() => {});
    return this.done;
  }

  kill(signal = "SIGKILL") {
    if (!this.ended) this.process.kill(signal);
  }
}
