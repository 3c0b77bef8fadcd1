// Calls the REST API. A failure is an ApiError whose message can be shown as it is.
import { queryString } from './route.js';
import { authorization, refuseToken } from './token.js';
import { inPageWords } from './wording.js';

const UNREACHABLE = 'Headroom did not answer. Check that it is running, and your connection.';
/** By default the service lets a report wait 30 s for its turn and run for 30 s, and then says so itself. */
const PATIENCE_SECONDS = 65;

/** Its status is 0 where no answer came. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same call may work later. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const timedOut = (seconds) => new ApiError(0, `Headroom did not answer within ${seconds} seconds.`);

export const apiUrl = (path, params) => `/api/v1/${path}${queryString(params)}`;

export const get = (path, params, signal, seconds) => call(apiUrl(path, params), { signal }, seconds);

export const send = (method, path, body) => call(apiUrl(path), { method, body: JSON.stringify(body) });

/**
 * Sends a file. Unlike fetch, XMLHttpRequest tells how much of it has gone. A large file may take any time, so only a
 * standstill counts as a timeout.
 */
export function upload(path, params, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    let standstill;
    const giveUp = () => {
      reject(timedOut(PATIENCE_SECONDS));
      request.abort();
    };
    const waitAfresh = () => {
      clearTimeout(standstill);
      standstill = setTimeout(giveUp, PATIENCE_SECONDS * 1000);
    };
    request.open('POST', apiUrl(path, params));
    Object.entries(authorization()).forEach((header) => request.setRequestHeader(...header));
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = (event) => {
      waitAfresh();
      onProgress(event.loaded / event.total);
    };
    request.onloadend = () => clearTimeout(standstill);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onabort = () => reject(new ApiError(0, 'The upload was cancelled.'));
    signal.addEventListener('abort', () => request.abort());
    waitAfresh();
    request.send(file);
  }).then((request) => accepted(request.status, request.response));
}

async function call(url, options, seconds = PATIENCE_SECONDS) {
  const headers = { ...authorization(), 'Content-Type': 'application/json' };
  const deadline = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any([deadline, options.signal].filter(Boolean));
  const response = await fetch(url, { ...options, headers, signal }).catch(() => null);
  // A proxy's error page is no JSON.
  const body = await response?.json().catch(() => null);
  options.signal?.throwIfAborted();
  if (deadline.aborted && !body) throw timedOut(seconds);
  if (!response) throw new ApiError(0, UNREACHABLE);
  return accepted(response.status, body);
}

function accepted(status, body) {
  if (status === 202 || status === 204 || (status < 300 && body)) return body;
  if (status === 401) refuseToken(body?.detail ?? 'The sign-in was refused.');
  const said = body?.detail ?? `Something between here and Headroom answered with error ${status}.`;
  throw new ApiError(status, inPageWords(said));
}
