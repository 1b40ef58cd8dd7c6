// What the guidance screens share: the host whose menu is meant, and the way to try a new wording.

/** @import { MenuNode } from "./types.js" */

export const session = {
  /** Empty for the one that the server was started with. */
  host: "",
  /** @type {(node: MenuNode, description: string) => boolean} The bench supplies it. False during a run. */
  tryWording: () => false,
};

/**
 * A GET's path, with the host and any other parameters.
 * @param {string} path
 * @param {Record<string, string>} [parameters]
 */
export function routeTo(path, parameters = {}) {
  const query = new URLSearchParams({ ...parameters, ...(session.host && { host: session.host }) }).toString();
  return query ? `${path}?${query}` : path;
}
