/** Highlights code in a worker. Some grammars take more than linear time, and the page must not wait for them. */

/** Longer code stays plain, since its elements would take too long to lay out. A diff has few. */
const MOST_CHARACTERS = 30_000;
/** After this many milliseconds on one block the worker is ended, and that block stays plain. */
const TIMEOUT = 2_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The worker's next message. With none in time, or on an error, it is ended and this gives null. */
function answerOf(asked: Worker, timeout?: number): Promise<string | null> {
  return new Promise((resolve) => {
    const timer = timeout && setTimeout(giveUp, timeout);
    function giveUp(): void {
      asked.terminate();
      worker = undefined;
      resolve(null);
    }
    asked.onerror = giveUp;
    asked.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
  });
}

async function highlightNow(element: HTMLElement, language: string): Promise<void> {
  if (!element.isConnected) return;
  if (!worker) await answerOf(worker = new Worker("/assets/highlight_worker.js", { type: "module" }));
  worker?.postMessage({ code: element.textContent, language });
  const html = worker && await answerOf(worker, TIMEOUT);
  // New elements would take away what the person has selected to quote.
  if (html && !getSelection()?.containsNode(element, true)) element.innerHTML = html;
}

/** Colours the text of an element, in its turn. */
export function highlight(element: HTMLElement, language: string): Promise<unknown> {
  const isTooLong = element.textContent.length > MOST_CHARACTERS && language !== "diff";
  return !language || isTooLong
    ? Promise.resolve()
    : queue = queue.then(() => highlightNow(element, language));
}
