/** Runs jobs side by side. Tests wait for much of their time, so more of them start while a processor is idle. */
import { cpus } from "node:os";
import { runJob } from "./job.ts";

const CORES = navigator.hardwareConcurrency;
const FIXED = Number(Deno.env.get("DENO_JOBS"));
const JOBS = { least: FIXED || CORES + 1, most: FIXED || CORES * 5 };
/** How often the pool looks for idle time, in milliseconds, and the share of it that lets one more job start. */
const IDLE = { every: 400, share: 0.15 };

function processorTimes() {
  const all = cpus().map(({ times }) => times);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  return { idle: sum(all.map(({ idle }) => idle)), total: sum(all.flatMap(Object.values)) };
}

export class Pool {
  #waiting = [];
  #running = 0;
  #times = processorTimes();

  constructor() {
    setInterval(() => this.#fill(this.#wasIdle() ? 1 : 0), IDLE.every);
  }

  /** Heavier jobs start first, so that no long one is left to run alone at the end. */
  run(job) {
    const { promise, resolve } = Promise.withResolvers();
    this.#waiting.push({ job, resolve });
    this.#waiting.sort((a, b) => b.job.weight - a.job.weight);
    return promise;
  }

  #wasIdle() {
    const before = this.#times;
    const now = this.#times = processorTimes();
    return now.idle - before.idle > (now.total - before.total) * IDLE.share;
  }

  #fill(more) {
    const wanted = Math.min(Math.max(this.#running + more, JOBS.least), JOBS.most);
    while (this.#running < wanted && this.#waiting.length) {
      const { job, resolve } = this.#waiting.shift();
      this.#running++;
      resolve(runJob(job).finally(() => (this.#running--, this.#fill(0))));
    }
  }
}
