// Calls the REST API. A failure is an ApiError whose message can be shown as it is.
import { queryString } from './route.js';
import { signOut, token } from './token.js';

const UNREACHABLE = 'Headroom did not answer. Check that it is running, and your connection.';

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Why the service last ended a sign-in, for the sign-in page to say once. */
export const expulsion = { reason: null };

export const apiUrl = (path, params) => `/api/v1/${path}${queryString(params)}`;

export const get = (path, params, signal) => call(apiUrl(path, params), { signal });

export const send = (method, path, body) => call(apiUrl(path), { method, body: JSON.stringify(body) });

/** Posts a file. Unlike fetch, XMLHttpRequest tells how much of it has gone. */
export function upload(path, params, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', apiUrl(path, params));
    request.setRequestHeader('Authorization', `Bearer ${token()}`);
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onabort = () => reject(new ApiError(0, 'The upload was cancelled.'));
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  }).then((request) => accepted(request.status, request.response));
}

async function call(url, options) {
  const headers = { Authorization: `Bearer ${token()}`, 'Content-Type': 'application/json' };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  // A proxy's error page is no JSON.
  const body = await response.json().catch(() => null);
  options.signal?.throwIfAborted();
  // An ingest key is refused everything that the pages ask for.
  if (response.status === 403 && !options.method) expel('That is an ingest key, which reads nothing.');
  return accepted(response.status, body);
}

function accepted(status, body) {
  if (status === 204 || (status < 300 && body)) return body;
  if (status === 401) expel('The token is unknown, or was revoked.');
  throw new ApiError(status, body?.detail ?? `The answer had status ${status}, and was not Headroom's.`);
}

function expel(reason) {
  expulsion.reason = reason;
  signOut();
}
