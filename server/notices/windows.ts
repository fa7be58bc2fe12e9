/** The open windows: what each is looking at, and each as an outlet for notifications. */
import type { Notification, WindowNews, WindowReport } from "../../core/attention/wire.ts";
import type { Clock } from "./clock.ts";

/** In milliseconds. A focused window repeats its report every 10 s, so a look that is not renewed is of a tab that sleeps. */
const TIMES = { look: 25_000, confirm: 4_000 };
/** A tab that was killed says no goodbye, so only the latest windows are kept. */
const MOST_WINDOWS = 20;

interface Offer {
  window: string;
  id: string;
  notification: Notification | null;
  end(isShown: boolean): void;
}

export class Windows {
  readonly #looks = new Map<string, { thread: string; cancel(): void }>();
  /** Whether each window that notifies is a device's. The one that reported last is at the end. */
  readonly #notifying = new Map<string, boolean>();
  #offer?: Offer;

  constructor(
    readonly clock: Clock,
    readonly on: { lookEnded(): void; outletAdded(): void; offered(): void },
  ) {}

  isLookedAt(thread: string): boolean {
    return this.#looks.values().some((look) => look.thread === thread);
  }

  notifying(wantsDevices: boolean): string[] {
    return [...this.#notifying].flatMap(([id, isDevice]) => isDevice === wantsDevices ? id : []).reverse();
  }

  /** Returns the notification that this window is to show, if there is one. */
  report(
    window: string,
    { looks_at, notifies, shown }: WindowReport,
    isDevice: boolean,
  ): WindowNews["notification"] {
    this.#setLook(window, looks_at);
    const wasNotifying = this.#notifying.delete(window);
    if (notifies) this.#notifying.set(window, isDevice);
    if (this.#notifying.size > MOST_WINDOWS) this.#notifying.delete(this.#notifying.keys().next().value!);
    if (notifies && !wasNotifying) this.on.outletAdded();

    const offer = this.#offer;
    if (offer?.window !== window) return null;
    if (shown?.id === offer.id) offer.end(!shown.failure);
    else if (!notifies) offer.end(false);
    const { id, notification } = offer;
    offer.notification = null;
    return notifies && notification ? { ...notification, id } : null;
  }

  /** Resolves with whether the window showed it. The window has to fetch it, so one that wakes too late shows nothing. */
  show(window: string, notification: Notification): Promise<boolean> {
    if (!this.#notifying.has(window)) return Promise.resolve(false);
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const cancel = this.clock.after(TIMES.confirm, () => {
      if (offer.notification) this.#notifying.delete(window);
      offer.end(false);
    });
    const offer: Offer = this.#offer = {
      window,
      id: crypto.randomUUID(),
      notification,
      end: (isShown) => {
        cancel();
        this.#offer = undefined;
        resolve(isShown);
      },
    };
    this.on.offered();
    return promise;
  }

  #setLook(window: string, thread: string | null): void {
    const before = this.#looks.get(window);
    before?.cancel();
    this.#looks.delete(window);
    if (thread) {
      this.#looks.set(window, {
        thread,
        cancel: this.clock.after(TIMES.look, () => this.#setLook(window, null)),
      });
    }
    if (before && before.thread !== thread) this.on.lookEnded();
  }
}
