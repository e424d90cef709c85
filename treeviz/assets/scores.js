// This component is the Scores tab. It follows a click on the tree at once, if it has fetched that node's panel ahead.
import { Chart } from "./chart.js";
import { component, hear, html } from "./kit.js";
import { LookAhead } from "./look_ahead.js";
import { addStylesheet } from "./mount.js";
import { Rows } from "./rows.js";

/** @import { PanelData, ScoresData, TieData } from "./component_data.js" */
/** @typedef {{ tree: string, node: number | null }} ToldNode */

/**
 * Give the rows a shadow root with their own styles. The text and the chart need those of the page.
 * @param {HTMLElement} parent
 */
export function prepare(parent) {
  const root = /** @type {HTMLElement} */ (parent.querySelector(".rows")).attachShadow({ mode: "open" });
  root.append(html("div", { class: "view" }));
  return addStylesheet(root, new URL("rows.css", import.meta.url).href);
}

class Scores {
  /** @type {(action: object) => void} */
  send = () => {};
  /** @type {ScoresData | undefined} */
  data;
  /** @type {ToldNode | undefined} The canvas has marked this node, which the server may not know yet. */
  marked;
  drawn = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.box = /** @type {HTMLElement} */ (parent.querySelector(".tv-scores"));
    const send = (/** @type {object} */ action) => this.send(action);
    this.rows = Object.assign(new Rows(this.part("rows").shadowRoot), { send });
    this.chart = new Chart(this.box);
    this.ahead = new LookAhead(this.box);
    hear(this.box, "node", (/** @type {ToldNode} */ { tree, node }) => {
      if (tree === this.data?.tree && node !== null) this.ahead.hurry(node);
    });
    hear(this.box, "selected", (/** @type {ToldNode} */ marked) => {
      this.marked = marked;
      const panel = this.markedPanel;
      if (panel) this.draw(panel, true);
    });
  }

  /** @param {string} name */
  part(name) {
    return /** @type {HTMLElement} */ (this.box.querySelector(`:scope > .${name}`));
  }

  get markedPanel() {
    const { data, marked } = this;
    if (!data || marked?.tree !== data.tree || marked.node === null) return undefined;
    return marked.node === data.panel.node ? data.panel : this.ahead.panels.get(marked.node);
  }

  /** @param {ScoresData} data */
  update(data) {
    this.data = data;
    this.ahead.update(data.lookAhead);
    this.draw(this.markedPanel ?? data.panel, false);
  }

  /**
   * @param {PanelData} panel
   * @param {boolean} isAwaited Nothing else on the page is being drawn, so the chart need not wait its turn.
   */
  draw(panel, isAwaited) {
    const height = this.data?.height;
    const content = JSON.stringify([panel, height]);
    if (content === this.drawn) return;
    this.drawn = content;

    const button = (/** @type {TieData} */ { feature, title }) =>
      html("button", { onclick: () => this.send({ do: "tie", feature, way: panel.way }) }, title);
    this.part("why").innerHTML = panel.why;
    this.part("ties").replaceChildren(...panel.ties.map(button));
    this.part("how-mixed").innerHTML = panel.howMixed;
    this.part("remarks").innerHTML = panel.remarks;
    this.part("rows").hidden = !panel.rows;
    this.part("chart").hidden = !panel.chart;
    if (panel.rows) this.rows.update({ ...panel.rows, height, isBlind: false });
    if (panel.chart) this.chart.update(panel.chart, isAwaited);
  }
}

export default component(Scores);
