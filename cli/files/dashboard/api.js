// Addresses are relative, and so carry the token.

/** @typedef {Record<string, string | number>} Parameters */

export class ServerError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {Parameters} parameters */
export function queryOf(parameters) {
  return new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)])).toString();
}

/**
 * @param {string} name
 * @param {Parameters} parameters
 */
export async function getText(name, parameters = {}) {
  const reply = await fetch(`api/${name}?${queryOf(parameters)}`, { signal: AbortSignal.timeout(20_000) });
  const text = await reply.text();
  if (!reply.ok) {
    throw new ServerError(reply.status, text);
  }
  return text;
}

/**
 * @param {string} name
 * @param {Parameters} parameters
 */
export async function get(name, parameters = {}) {
  return JSON.parse(await getText(name, parameters));
}
