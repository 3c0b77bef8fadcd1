// Addresses mirror the REST paths: #/apps/{app}/{page}/{id}?{filters}, and #/{page} outside any app.

export const currentRoute = () => parseRoute(location.hash.slice(1));

/** Of a link in one of the service's answers. */
export const routeOfResource = (path) => parseRoute(path.replace('/api/v1', ''));

function parseRoute(address) {
  const [, path, query] = address.match(/^([^?]*)\??(.*)$/s);
  const [first, app, page, id] = path.split('/').slice(1).map(decoded);
  const params = new URLSearchParams(query);
  return first === 'apps' && app ? { app, page: page || 'overview', id, params } : { page: first, params };
}

export function link({ app, page, id, params }) {
  const parts = app ? ['apps', app, page, id] : [page];
  return `#/${parts.filter(Boolean).map(encodeURIComponent).join('/')}${queryString(params)}`;
}

/** From URLSearchParams, or from an object whose values may be lists or missing. */
export function queryString(params = {}) {
  const pairs =
    params instanceof URLSearchParams
      ? [...params]
      : Object.entries(params).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
