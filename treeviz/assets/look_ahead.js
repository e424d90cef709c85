// This module fetches the panels of a small tree's nodes before they are clicked, one at a time.

/** @import { LookAheadData, PanelData } from "./component_data.js" */

const PAUSE_MS = 400; // before fetching, in which the page is finished and a slider may move on

export class LookAhead {
  /** @type {Map<number, PanelData>} */
  panels = new Map();
  /** @type {LookAheadData | null} */
  #offer = null;
  /** @type {number | null} */
  #first = null;
  #isFetching = false;
  #timer = 0;
  #owner;

  /** @param {Element} owner Nothing is fetched once it has left the page. It is marked while all panels are here. */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @param {LookAheadData | null} offer */
  update(offer) {
    if (offer?.ticket !== this.#offer?.ticket) this.panels = new Map();
    this.#offer = offer;
    this.#mark();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchAll(), PAUSE_MS);
  }

  /** @param {number} node The pointer is over it, so its click is likely to be the next. */
  hurry(node) {
    this.#first = node;
    this.#fetchAll();
  }

  get #next() {
    const nodes = [...Array(this.#offer?.nodes ?? 0).keys()].filter((node) => !this.panels.has(node));
    return nodes.find((node) => node === this.#first) ?? nodes.at(0);
  }

  #mark() {
    this.#owner.toggleAttribute("data-looked-ahead", this.#offer !== null && this.#next === undefined);
  }

  /** Go on until the server declines or cannot be reached. A click then waits for its run, as in a large tree. */
  async #fetchAll() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#owner.isConnected && (await this.#fetchNext().catch(() => false))) this.#mark();
    this.#isFetching = false;
  }

  async #fetchNext() {
    const [offer, panels, node] = [this.#offer, this.panels, this.#next];
    if (!offer || node === undefined) return false;
    const url = new URL(`${offer.path}/${node}`, document.baseURI);
    const response = await fetch(url, { headers: { "treeviz-ticket": offer.ticket } });
    if (response.status !== 200) return false;
    panels.set(node, await response.json());
    return true;
  }
}
