// What the guidance screens share: the host whose menu is meant, and the way to try a new wording.
import { onNavigation, record, screenInAddress, stateOf } from "../lib/address.js";

/** @import { MenuNode } from "./types.js" */

const SCREENS = ["package", "bench", "replay"];

/**
 * @param {string | undefined} host
 * @param {"step" | "amend"} kind
 */
export function recordHost(host, kind) {
  for (const screen of SCREENS) record(screen, { host }, kind);
}

onNavigation(() => SCREENS.includes(screenInAddress()) && recordHost(stateOf(screenInAddress()).host, "amend"));

export const session = {
  /** Empty for the one that the server was started with. */
  get host() {
    return stateOf("package").host ?? "";
  },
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
