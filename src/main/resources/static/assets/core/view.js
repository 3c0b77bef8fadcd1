// What a page is given: its address, and calls and links that carry the filters in it.
import { get } from './api.js';
import { distinct } from './lists.js';
import { DEFAULT_RANGE, lengthOf } from './period.js';
import { link } from './route.js';

/** The parameters that links carry from page to page. */
const CARRIED = [
  'range',
  'from',
  'to',
  'deviceClass',
  'appVersion',
  'apiLevel',
  'process',
  'environment',
  'ramTier',
  'largeHeap',
  'foreground',
];

/** Filters that are carried too, but that only figures of whole sessions have. */
const OF_SESSIONS_ONLY = /^(manufacturer|model|build|attribute\..+)$/;

export class View {
  /** `signal` aborts when the page is left or its filters change. */
  constructor({ app, id, params }, signal) {
    Object.assign(this, { app, id, params, signal });
  }

  /** Those of these parameters that the address has. */
  pick(...names) {
    return Object.fromEntries(
      names.filter((name) => this.params.has(name)).map((name) => [name, this.params.getAll(name)]),
    );
  }

  /** Those of the address's filters by which readings are not kept. */
  sessionOnlyFilters() {
    return distinct([...this.params.keys()]).filter((name) => OF_SESSIONS_ONLY.test(name));
  }

  path(...parts) {
    return ['apps', this.app, ...parts].map(encodeURIComponent).join('/');
  }

  /** A resource of the app, by its name or the parts of its path. */
  get(resource, params) {
    return get(this.path(...[resource].flat()), params, this.signal);
  }

  /** The same, with all the address's parameters: the service refuses one that it cannot apply. */
  async report(resource, params) {
    const length = lengthOf(this.params.get('range') ?? DEFAULT_RANGE);
    const from = this.params.has('to') ? null : Date.now() - length;
    return this.get(resource, { from, ...this.pick(...this.params.keys()), range: null, ...params });
  }

  /** Another page of the app, with this one's period and filters. */
  link(page, { id, ...params } = {}) {
    return link({ app: this.app, page, id, params: { ...this.pick(...CARRIED, ...this.sessionOnlyFilters()), ...params } });
  }

  /**
   * Asks once a second until `isDone` likes the answer, or the page is left. It outlasts a restart of the service:
   * `onTrouble` hears of each failure that may pass, and gets null with each answer.
   */
  async poll(ask, isDone, onTrouble = () => {}) {
    for (;;) {
      try {
        const answer = await ask();
        onTrouble(null);
        if (isDone(answer)) return answer;
      } catch (error) {
        if (!error.isPassing) throw error;
        onTrouble(error);
      }
      await new Promise((resolve) => setTimeout(resolve, 1000));
      this.signal.throwIfAborted();
    }
  }
}
