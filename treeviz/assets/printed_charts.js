// This script draws the charts of a page to print, with Plotly or with the app's own components.
import matrix from "./matrix.js";
import rounds from "./rounds.js";
import threshold from "./threshold.js";

/** @type {Record<string, typeof matrix>} */
const COMPONENTS = { matrix, rounds, threshold };

/**
 * @param {HTMLElement} place
 * @param {{ data: object[], layout: { font: object } }} figure
 */
function plot(place, { data, layout }) {
  const font = { ...layout.font, family: getComputedStyle(place).fontFamily };
  const plotly = Reflect.get(window, "Plotly");
  plotly.newPlot(place, data, { ...layout, font, width: place.clientWidth }, { staticPlot: true });
}

/**
 * @param {HTMLElement} place
 * @param {string} name
 * @param {object} data
 */
function mount(place, name, data) {
  const parentElement = place.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(name));
  parentElement.append(template.content.cloneNode(true));
  COMPONENTS[name]({ parentElement, data, setTriggerValue: () => {} });
}

for (const place of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".chart"))) {
  const { name = "", json = "" } = place.dataset;
  if (name in COMPONENTS) mount(place, name, JSON.parse(json));
  else plot(place, JSON.parse(json));
}
