// Asks for a token when the daemon wants one.
import {Refusal, call, explain, hasToken, keepToken, pause} from './api.js';
import {byId, setText} from './dom.js';

const RETRY_MS = 1000;

function askForToken(complaint) {
  const dialog = byId('sign-in');
  setText(byId('sign-in-error'), complaint);
  dialog.onclose = () => dialog.showModal();
  if (!dialog.open) dialog.showModal();
  return new Promise(resolve => {
    dialog.onsubmit = event => {
      event.preventDefault();
      keepToken(byId('token').value.trim());
      byId('token').value = '';
      resolve();
    };
  });
}

function admit() {
  byId('sign-in').onclose = null;
  byId('sign-in').close();
  byId('sign-out').hidden = !hasToken();
  byId('sign-out').onclick = () => {
    keepToken(null);
    location.reload();
  };
}

/** @returns {Promise<string[]>} the rights, once they include `watch` */
export async function signIn() {
  for (;;) {
    let complaint = 'That token cannot watch.';
    try {
      const {can} = await call('hello');
      if (can.includes('watch')) {
        admit();
        return can;
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'unauthorized')) {
        setText(byId('link'), `Waiting: ${explain(error)}`);
        await pause(RETRY_MS);
        continue;
      }
      complaint = hasToken() ? 'The daemon does not accept that token.' : '';
    }
    keepToken(null);
    await askForToken(complaint);
  }
}
