/** Work on an agent's text that can take more than linear time. It runs in a worker, which is ended if it takes too long. */
export class TimedWorker<Question, Answer> {
  #worker?: Worker;
  #queue: Promise<Answer | null> = Promise.resolve(null);

  /** The script posts one message when it is ready, and then one for each that it gets. */
  constructor(readonly script: string, readonly timeout: number) {}

  /** Gives null if there is no answer in time, or if none is wanted any more when its turn comes. */
  ask(question: Question, isWanted: () => boolean): Promise<Answer | null> {
    return this.#queue = this.#queue.then(async () => {
      if (!isWanted()) return null;
      if (!this.#worker) {
        await this.#next(this.#worker = new Worker(`/assets/${this.script}`, { type: "module" }));
      }
      this.#worker?.postMessage(question);
      return this.#worker ? await this.#next(this.#worker, this.timeout) : null;
    });
  }

  #next(worker: Worker, timeout?: number): Promise<Answer | null> {
    return new Promise((resolve) => {
      const giveUp = (): void => {
        clearTimeout(timer);
        worker.terminate();
        this.#worker = undefined;
        resolve(null);
      };
      const timer = timeout && setTimeout(giveUp, timeout);
      worker.onerror = giveUp;
      worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(data);
      };
    });
  }
}
