// The admin listener's JSON API.

/**
 * @typedef {{broker: string, kind: string, names: string[]}} Endpoint
 * @typedef {{name: string, state: string, lag: number | null, pending: number, oldest_pending_ms: number,
 *   rate: number, dead_letters: number, acked: number, retries: number, last_error: string | null,
 *   source: Endpoint & {group: string}, handler: string | null, workers: number,
 *   out: (Endpoint & {slot: string, policy: string})[]}} Route
 * @typedef {{name: string, address: string, connected: boolean, last_error: string | null}} Broker
 * @typedef {{version: string, reload_error: string | null, listener_error: string | null,
 *   brokers: Broker[], routes: Route[]}} Status
 * @typedef {string | {base64: string}} Bytes
 * @typedef {{id: string, reason: string, attempts: number, message: {id: string, partition: string | null,
 *   time: string, headers: Record<string, Bytes>, size: number, body: Bytes}}} DeadLetter
 */

export class TokenRefused extends Error {}

/** @param {string} token */
export function setToken(token) {
  // A header takes bytes: any other character would make every request throw.
  sessionStorage.setItem("token", String.fromCharCode(...new TextEncoder().encode(token)));
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function call(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: body ? null : AbortSignal.timeout(15_000),
  });
  const reply = await response.json();
  if (response.ok) return reply;
  throw response.status === 401 || response.status === 403
    ? new TokenRefused(reply.error)
    : new Error(reply.error);
}

/** @returns {Promise<Status>} */
export function status() {
  return call("status");
}

/**
 * @param {string} route
 * @param {string} after
 * @returns {Promise<DeadLetter[]>}
 */
export async function deadLetters(route, after) {
  const path = `routes/${encodeURIComponent(route)}/dead-letters?after=${encodeURIComponent(after)}`;
  return (await call(path)).dead_letters;
}

/**
 * @param {string} route
 * @param {{ids: string[]} | {all: true}} which
 * @returns {Promise<number>}
 */
export async function replay(route, which) {
  return (await call(`routes/${encodeURIComponent(route)}/dead-letters/replay`, which)).replayed;
}
