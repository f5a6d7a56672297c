// Requests to the daemon. The token travels only in a header.

const TOKEN_KEY = 'picket-token';
const DEADLINE_MS = 20000;
// The Date header counts whole seconds, so a smaller difference means nothing.
const SKEW_NOTICED_MS = 3000;

let skewMs = 0;

/** An error reply. Any other exception from a request means that the daemon was not reached. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor(error) {
    super(error.message);
    this.code = error.code;
  }
}

/** @returns {boolean} */
export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/** @param {?string} token */
export function keepToken(token) {
  if (token === null) sessionStorage.removeItem(TOKEN_KEY);
  else sessionStorage.setItem(TOKEN_KEY, token);
}

/** @returns {number} Unix milliseconds by the daemon's clock */
export const daemonNow = () => Date.now() + skewMs;

/** @param {string} path @param {RequestInit} options @returns {Promise<Response>} */
export function request(path, options = {}) {
  const headers = {...options.headers};
  if (hasToken()) {
    // A header is bytes, one a character.
    const bytes = new TextEncoder().encode(sessionStorage.getItem(TOKEN_KEY));
    headers.Authorization = `Bearer ${String.fromCharCode(...bytes)}`;
  }
  return fetch(path, {...options, headers, cache: 'no-store'});
}

/** @param {string} op @param {object} fields @returns {Promise<object>} a reply that is ok */
export async function call(op, fields = {}) {
  const response = await request(`v1/${op}?status=200`, {
    method: 'POST', body: JSON.stringify(fields), signal: AbortSignal.timeout(DEADLINE_MS),
  });
  const skew = Date.parse(response.headers.get('Date')) - Date.now();
  skewMs = Math.abs(skew) > SKEW_NOTICED_MS ? skew : 0;
  const reply = await response.json();
  if (!reply.ok) throw new Refusal(reply.error);
  return reply;
}

/** @param {Error} error @returns {string} */
export const reasonOf = error => (error instanceof Refusal ? error.message : 'the daemon cannot be reached');

/** @param {number} ms @returns {Promise<void>} */
export const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
