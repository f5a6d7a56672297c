// Builds elements. Strings only ever become text nodes, so no name can be markup.

/** @param {string} id @returns {HTMLElement} */
export const byId = id => document.getElementById(id);

/**
 * @param {string} tag with its classes, such as "span.detail"
 * @param {object} properties
 * @param {...(Node|string|false|null|undefined)} children those that are empty are skipped
 * @returns {HTMLElement}
 */
export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

/**
 * Leaves an unchanged text alone, so that it is not read out again or deselected.
 * @param {Element} element @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes a list show the items in order. An item keeps its element, and so the focus, for as long
 * as its key stays the same.
 * @template T
 * @param {Element} list @param {T[]} items
 * @param {(item: T) => string} keyOf @param {(item: T) => Element} build
 */
export function showList(list, items, keyOf, build) {
  const keys = items.map(keyOf);
  const wanted = new Set(keys);
  const kept = new Map();
  for (const child of [...list.children]) {
    if (wanted.has(child.listKey)) kept.set(child.listKey, child);
    else child.remove();
  }
  let next = list.firstElementChild;
  items.forEach((item, i) => {
    const element = kept.get(keys[i]) || Object.assign(build(item), {listKey: keys[i]});
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  });
}

/**
 * Makes a list of rows one stop for Tab, with the up and down arrows moving within it.
 * @param {HTMLElement} list
 */
export function steerByArrows(list) {
  list.addEventListener('keydown', event => {
    const buttons = [...list.querySelectorAll('button')];
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) {
      event.preventDefault();
      (buttons[buttons.indexOf(event.target) + step] || event.target).focus();
    } else if (event.key === 'Tab' && buttons.length) {
      // The browser then moves on from the list's end.
      buttons[event.shiftKey ? 0 : buttons.length - 1].focus({preventScroll: true});
    }
  });
}

/**
 * @param {() => void} action @param {number} ms
 * @returns {() => void} runs the action soon, and at most once in that time
 */
export function throttled(action, ms) {
  let timer = 0;
  let last = -Infinity;
  const run = () => {
    timer = 0;
    last = performance.now();
    action();
  };
  return () => {
    timer = timer || setTimeout(run, Math.max(0, last + ms - performance.now()));
  };
}

/** @param {Element} list a datalist @param {string[]} values */
export const suggest = (list, values) => showList(list, [...new Set(values)], String, value => new Option(value));

/** @returns {boolean} whether keys belong to a dialog */
export const isDialogOpen = () => document.querySelector('dialog[open]') !== null;

/**
 * @param {() => Promise<void>} action
 * @returns {() => Promise<void>} runs the action. Calls made while it is under way cause one more run
 */
export function oneAtATime(action) {
  let running = null;
  let isWanted = false;
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await action();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isWanted = true;
    running = running || run();
    return running;
  };
}
