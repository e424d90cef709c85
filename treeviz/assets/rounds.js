// The plots of an ensemble's rounds. All are here already, and a reel elsewhere on the page says which to show.
import { SpaceBelow, component, hear, heightFor, html, lastTold } from "./kit.js";
import { withAxis } from "./plane.js";
import { Plot } from "./plot.js";

const REACH = 20; // pixels, from a dot to a press that means it
const MIN_HEIGHT = 400; // pixels, to which plots shrink to end within the window
const MOST_NAMED = 12; // classes

class Rounds {
  constructor(parent) {
    this.box = parent.querySelector(".view");
    this.figures = html("div", { class: "figures" });
    this.key = html("div", { class: "aside key" });
    this.box.append(this.figures, this.key);
    this.plots = [];
    this.space = new SpaceBelow(this.box, () => this.size());
    hear(this.box, "frame", () => this.show());
    hear(this.box, "layout", () => this.size());
  }

  update(data) {
    if (data.json !== this.data?.json) this.scene = JSON.parse(data.json);
    this.data = data;
    const { frames, inks, key, note, rows, words } = this.scene;
    if (this.plots.length !== frames[0].length) {
      this.plots = frames[0].map(() => this.newPlot());
      this.figures.replaceChildren(...this.plots.map(({ figure }) => figure));
    }
    const named = inks.filter(({ name }) => name != null);
    if (named.length > MOST_NAMED) named.splice(MOST_NAMED, Infinity, { glyph: "…" });
    const entry = ({ colour, glyph, name }) => html("span", {}, html("i", { style: `color: ${colour}` }, glyph), name);
    const chosen = { colour: "var(--st-primary-color)", glyph: "□", name: `${words.row} ${data.row}` };
    const entries = [...named, ...(rows.includes(data.row) ? [chosen] : [])].map(entry);
    this.key.replaceChildren(...entries, key, html("span", { class: "note" }, note));
    this.figures.classList.toggle("is-stacked", data.isStacked);
    this.size();
    this.show();
  }

  newPlot() {
    const [plot, caption] = [new Plot(), html("figcaption", { class: "caption" })];
    const dotAt = (event) => (this.data.row == null ? null : plot.nearest(event, REACH));
    plot.element.onpointermove = (event) => {
      const dot = dotAt(event);
      plot.element.style.cursor = dot == null ? "" : "pointer";
      plot.element.title =
        dot == null ? "" : `${this.scene.words.row} ${this.scene.rows[dot]} · ${this.scene.words.pick}`;
    };
    plot.element.onclick = (event) => dotAt(event) != null && this.send({ row: this.scene.rows[dotAt(event)] });
    return { plot, caption, figure: html("figure", {}, caption, plot.element) };
  }

  size() {
    const height = Math.min(this.data.height, Math.max(MIN_HEIGHT, this.space.pixels));
    this.box.style.setProperty("--height", `${heightFor(this.box, height)}px`);
  }

  show() {
    const { frames, parts, inks, dotInks, shades, rows } = this.scene;
    const told = lastTold("frame");
    const frame = frames[told?.reel === this.data.reel ? told.index : 0];
    const lookedUp = (part) =>
      Object.fromEntries(Object.entries(part).map(([name, value]) => [name, parts[value] ?? value]));
    frame.forEach((own, place) => {
      const { plot, caption } = this.plots[place];
      const [x, y] = [parts[own.x], parts[own.y]];
      const [mosaic, stairs] = [own.mosaic && lookedUp(own.mosaic), own.stairs?.map(lookedUp)];
      caption.textContent = own.title;
      plot.show({ ...own, x, y, mosaic, stairs, inks, dotInks, shades, chosen: rows.indexOf(this.data.row) });
      this.nameAxes(plot, [x, y], own.offersAxes);
    });
  }

  nameAxes(plot, axes, isOffered) {
    const { choices, chosen } = this.data;
    ["x", "y"].forEach((side, place) => {
      const choose = (feature) => this.send({ axes: withAxis(chosen, place, feature) });
      const offer = { choices, value: chosen[place], label: this.scene.words[side], choose };
      plot.name(side, axes[place].title, isOffered && place < chosen.length ? offer : {});
    });
  }
}

export default component(Rounds);
