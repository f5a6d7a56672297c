// Whether the daemon is answering, and the loops that keep asking it. Its topic is `change`.
import {EventEmitter} from '../common/event_emitter.js';
import {pause} from './api.js';

const RETRY_MS = 1000;
const SLOWEST_MS = 3000;

export class Connection extends EventEmitter {
  constructor() {
    super();
    /** @type {Map<string, Error>} by the activity that is failing */
    this.faults = new Map();
    this.isStreaming = false;
  }

  /** Whether every alarm is reaching the page. */
  get isCurrent() {
    return this.isStreaming && this.faults.size === 0;
  }

  /** @param {string} activity @param {?Error} error */
  setFault(activity, error) {
    if (error) this.faults.set(activity, error);
    if (error || this.faults.delete(activity)) this.emit('change');
  }

  /** @param {string} activity @param {() => *} action @returns {Promise<boolean>} whether it worked */
  async attempt(activity, action) {
    const error = await Promise.resolve().then(action).then(() => null, failure => failure);
    this.setFault(activity, error);
    return !error;
  }

  /**
   * Never returns. A slow answer lengthens the wait, so that a busy daemon is asked less.
   * @param {string} activity @param {number} waitMs @param {() => *} action
   */
  async repeat(activity, waitMs, action) {
    for (;;) {
      const began = performance.now();
      const isDone = await this.attempt(activity, action);
      const tookMs = Math.min(performance.now() - began, SLOWEST_MS);
      await pause(isDone ? Math.max(waitMs, 2 * tookMs) : RETRY_MS);
    }
  }
}
