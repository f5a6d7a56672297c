// Lets parts of the page listen for changes to what they show.

export class EventEmitter {
  constructor() {
    this.listeners = [];
  }

  /** @param {string} topics separated by spaces @param {Function} listener */
  on(topics, listener) {
    topics.split(' ').forEach(topic => this.listeners.push({topic, listener}));
  }

  /** @param {string} topic @param {...*} details */
  emit(topic, ...details) {
    this.listeners.filter(each => each.topic === topic).forEach(each => each.listener(...details));
  }
}
