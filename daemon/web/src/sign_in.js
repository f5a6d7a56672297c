// Asks for a token when the daemon wants one.
import {byId, setText} from './common/dom.js';
import {Refusal, call, reasonOf, hasToken, keepToken, pause} from './data/api.js';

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

/** @returns {Promise<object>} the reply to `hello`, once the token can watch */
export async function signIn() {
  for (;;) {
    let complaint = 'That token cannot watch.';
    try {
      const hello = await call('hello');
      if (hello.can.includes('watch')) {
        admit();
        return hello;
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'unauthorized')) {
        setText(byId('link').firstElementChild, `Waiting: ${reasonOf(error)}`);
        await pause(RETRY_MS);
        continue;
      }
      complaint = hasToken() ? 'The daemon does not accept that token.' : '';
    }
    keepToken(null);
    await askForToken(complaint);
  }
}
