// The files that this tab sends. They go one after another, and go on when their page is left.
import { upload } from './api.js';
import { whenForgetting } from './kept.js';

const changes = new EventTarget();
let all = [];
let line = Promise.resolve();

/** Oldest first. */
export const uploads = () => all;

export const onUploadChange = (listener, signal) => changes.addEventListener('change', listener, { signal });

const announce = () => changes.dispatchEvent(new Event('change'));

export class Upload {
  /** `waiting`, `sending`, `done` with an `answer`, or `failed` with an `error`. */
  state = 'waiting';
  /** The share of the file that has gone. */
  sent = 0;
  /** Whether its sender has seen how it ended. */
  isSeen = false;
  #cancellation = new AbortController();

  /** `prepare` resolves to the file's `kind`, and the `path` and `params` to send it to. */
  constructor(app, file, prepare) {
    Object.assign(this, { app, file });
    all = [...all, this];
    line = line.then(() => this.#send(prepare));
    announce();
  }

  get isUnderWay() {
    return this.state === 'waiting' || this.state === 'sending';
  }

  cancel() {
    this.#change({ state: 'failed', error: new Error('The upload was cancelled.') });
    this.#cancellation.abort();
  }

  dismiss() {
    all = all.filter((other) => other !== this);
    this.#cancellation.abort();
    announce();
  }

  async #send(prepare) {
    const { signal } = this.#cancellation;
    try {
      const { kind, path, params } = await prepare();
      signal.throwIfAborted();
      this.#change({ state: 'sending', kind });
      const answer = await upload(path, params, this.file, (sent) => this.#change({ sent }), signal);
      this.#change({ state: 'done', answer });
    } catch (error) {
      if (!signal.aborted) this.#change({ state: 'failed', error });
    }
  }

  #change(fields) {
    Object.assign(this, fields);
    announce();
  }
}

whenForgetting(() => all.forEach((one) => one.dismiss()));

// Closing or reloading the tab is the one thing that still ends an upload, so the browser asks first.
addEventListener('beforeunload', (event) => all.some((one) => one.isUnderWay) && event.preventDefault());
