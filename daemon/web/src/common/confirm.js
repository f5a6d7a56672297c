// Asks before work is thrown away.
import {byId, setText} from './dom.js';

/**
 * @param {string} question @param {string} yes @param {string} no the two buttons' labels
 * @returns {Promise<boolean>} false for Escape too
 */
export function confirmed(question, yes, no) {
  const dialog = byId('confirm');
  setText(byId('confirm-title'), question);
  dialog.showModal();
  return new Promise(resolve => {
    dialog.oncancel = () => resolve(false);
    for (const [button, label, answer] of [[byId('confirm-yes'), yes, true], [byId('confirm-no'), no, false]]) {
      setText(button, label);
      button.onclick = () => {
        dialog.close();
        resolve(answer);
      };
    }
  });
}
