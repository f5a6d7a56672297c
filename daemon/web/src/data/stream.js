// Follows the daemon's events, and after any break resumes where it left off. EventSource cannot
// send a token but in the address, so this reads the stream itself.
import {Refusal, pause, request} from './api.js';

// The daemon sends a heartbeat every 10 s.
const SILENCE_MS = 25000;
const RETRY_MS = 1000;

function parseMessage(text) {
  const message = {};
  for (const line of text.split('\n')) {
    const field = /^(id|event|data): ?([^]*)$/.exec(line);
    if (field) message[field[1]] = field[2];
  }
  return message;
}

function deliver(message, cursor, listener) {
  const data = message.data && JSON.parse(message.data);
  if (data && data.error) throw new Refusal(data.error);
  if (message.id) cursor.id = message.id;
  if (message.event === 'subscribed') listener.onOpen(data);
  else if (data && !message.event) listener.onEvent(data);
}

async function readOnce(query, cursor, listener) {
  const stop = new AbortController();
  const watch = () => setTimeout(() => stop.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const headers = cursor.id ? {'Last-Event-ID': cursor.id} : {};
    const response = await request(`v1/stream?${query}`, {headers, signal: stop.signal});
    if (!response.ok) throw new Refusal((await response.json()).error);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      const texts = (rest + chunk.value).split('\n\n');
      rest = texts.pop();
      texts.forEach(text => deliver(parseMessage(text), cursor, listener));
    }
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

/**
 * Begins now, and never returns.
 * @param {URLSearchParams} query the filters
 * @param {{onOpen: (reply: object) => void, onEvent: (event: object) => void,
 *          onDown: (error: Error) => void}} listener
 */
export async function followStream(query, listener) {
  const cursor = {id: null};
  for (;;) {
    listener.onDown(await readOnce(query, cursor, listener).then(() => new Error('closed'), error => error));
    await pause(RETRY_MS);
  }
}
