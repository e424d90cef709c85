// A scatter plot with regions behind it. The server gives every place, from 0 to SIDE; this only scales it to pixels.
import { animate, clamp, html, svg } from "./kit.js";
import { outline } from "./shapes.js";

export const SIDE = 1000;
export const [FAINT, LIT, STRESSED] = ["faint", "lit", "stressed"];
const [TOP, RIGHT, FOOT] = [22, 8, 38];
const LETTER = 6.6; // pixels
const LAYERS = 4; // of dots, in each of which every class has its turn, so that none is drawn over all the others
const widthOf = (text) => LETTER * [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1.85 : 1), 0);

function shortened(text, room) {
  let kept = [...text];
  while (kept.length > 1 && widthOf(kept.join("")) > room)
    kept = [...kept.slice(0, kept.at(-1) === "…" ? -2 : -1), "…"];
  return kept.join("");
}

// The features on the axes, with another at one place. If that was on the other axis, they change places.
export const withAxis = (chosen, place, feature) =>
  chosen.map((each, k) => (k === place ? feature : each === feature ? chosen[place] : each));

export class Plane {
  // `onResize` is for whatever else is drawn to its scale.
  constructor(onResize) {
    const names = ["regions", "axes", "dots", "lines", "rings", "extras"];
    this.layers = Object.fromEntries(names.map((name) => [name, svg("g", { class: name })]));
    this.titles = { x: html("div", { class: "title x" }), y: html("div", { class: "title y" }) };
    this.element = html(
      "div",
      { class: "plane" },
      svg("svg", {}, ...Object.values(this.layers)),
      this.titles.y,
      this.titles.x,
    );
    this.levelOf = () => LIT;
    new ResizeObserver(() => {
      if (!this.scene || (this.width === this.element.clientWidth && this.height === this.element.clientHeight)) return;
      this.show(this.scene);
      onResize?.();
    }).observe(this.element);
  }

  toX(place) {
    return this.left + (place / SIDE) * (this.right - this.left);
  }

  toY(place) {
    return this.bottom - (place / SIDE) * (this.bottom - TOP);
  }

  placeOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [
      (clientX - left - this.left) / (this.right - this.left),
      (this.bottom - clientY + top) / (this.bottom - TOP),
    ].map((share) => clamp(share, 0, 1) * SIDE);
  }

  // `below` is the room for another chart above the X axis. The dots glide to new axes if they are the same dots.
  show(scene) {
    const { x, y, inks, below = 0 } = scene;
    const glides = this.scene?.dotInks === scene.dotInks && (this.scene.x !== x || this.scene.y !== y);
    this.scene = scene;
    ({ clientWidth: this.width, clientHeight: this.height } = this.element);
    this.left = clamp(Math.max(...y.ticks.map(({ text }) => widthOf(text))) + 8, 40, y.isNamed ? 76 : 96);
    this.right = this.width - RIGHT;
    this.bottom = this.height - FOOT - below;
    this.drawAxes();
    this.drawRegions();
    this.drawLines(scene.lines ?? []);
    this.roomOfDot = Math.max(0, (this.right - this.left) * (this.bottom - TOP)) / (scene.dotInks.length || 1);
    const size = clamp(0.2 * Math.sqrt(this.roomOfDot), 1.8, 5.2);
    const radii = { [FAINT]: 0.8 * (scene.radius ?? size), [LIT]: scene.radius ?? size, [STRESSED]: size * 1.25 };
    this.outlines = Object.fromEntries(
      Object.entries(radii).map(([level, radius]) => [level, inks.map(({ shape }) => outline(shape, radius))]),
    );
    const [from, to] = [
      this.spots,
      x.dots.map((place, k) => (place == null || y.dots[k] == null ? null : [this.toX(place), this.toY(y.dots[k])])),
    ];
    this.stopGliding?.();
    const paint = (done) => {
      this.spots = to.map((spot, k) =>
        spot?.map((end, axis) => (done < 1 && from[k] ? from[k][axis] + (end - from[k][axis]) * done : end)),
      );
      this.drawDots();
    };
    this.stopGliding = glides ? animate(paint, 250) : paint(1);
  }

  drawAxes() {
    const { x, y } = this.scene;
    const [foot, parts] = [this.height - FOOT, []];
    const rule = (x1, x2, y1, y2, kind) => parts.push(svg("line", { x1, x2, y1, y2, class: kind }));
    const band = (this.toX(x.end) - this.left) / x.ticks.filter(({ at }) => at <= x.end).length;
    // Names that have no room below their bands stand upright within them.
    const isCrowded = x.isNamed && band < 44 && x.ticks.some(({ text }) => widthOf(text) > band);
    // Of ticks that would touch, the earlier gives way, so that "missing" stays.
    let edge = Infinity;
    for (const { at, text } of x.ticks.toReversed()) {
      if (isCrowded && at <= x.end) {
        const transform = `translate(${this.toX(at) + 4} ${TOP + 3}) rotate(-90)`;
        parts.push(svg("text", { transform, class: "up" }, shortened(text, this.bottom - TOP - 6)));
        continue;
      }
      const words = x.isNamed && at <= x.end ? shortened(text, band + 2) : text;
      const [half, centre] = [widthOf(words) / 2, this.toX(at)];
      const middle = Math.min(centre, this.width - half);
      if (!x.isNamed && middle + half > edge) continue;
      edge = middle - half - 4;
      if (at <= x.end) rule(centre, centre, foot, foot + 4, "axis");
      parts.push(svg("text", { x: middle, y: foot + 16, class: "across" }, svg("title", {}, text), words));
    }
    edge = -Infinity;
    for (const { at, text } of y.ticks.toReversed()) {
      if (this.toY(at) < edge) continue;
      edge = this.toY(at) + 12;
      parts.push(
        svg(
          "text",
          { x: this.left - 5, y: this.toY(at) + 4, class: "up" },
          svg("title", {}, text),
          shortened(text, this.left - 4),
        ),
      );
    }
    if (x.end < SIDE) rule(this.toX(x.end), this.toX(x.end), TOP, this.bottom, "gutter");
    if (y.end < SIDE) rule(this.left, this.right, this.toY(y.end), this.toY(y.end), "gutter");
    parts.push(
      svg("rect", {
        x: this.left,
        y: TOP,
        width: Math.max(0, this.right - this.left),
        height: Math.max(0, this.bottom - TOP),
        class: "axis",
      }),
    );
    this.layers.axes.replaceChildren(...parts);
  }

  // A title is a list to choose from, if there is a choice: pairs of a value and its name.
  name(side, title, { choices = [], value, label, choose } = {}) {
    const holder = this.titles[side];
    if (choices.length < 2) return holder.replaceChildren(title);
    const list = holder.querySelector("select") ?? html("select");
    list.replaceChildren(...choices.map(([value, name]) => html("option", { value }, name)));
    Object.assign(list, { value, ariaLabel: label, onchange: () => choose(Number(list.value)) });
    if (!list.isConnected) holder.replaceChildren(list);
  }

  // A region that stays keeps its element, so that only new ones fade in.
  drawRegions() {
    const layer = this.layers.regions;
    const old = new Map([...layer.children].map((path) => [path.dataset.key, path]));
    for (const { boxes, colour, isPale } of this.scene.regions ?? []) {
      const key = JSON.stringify([boxes, colour]);
      const path = old.get(key) ?? layer.appendChild(svg("path", { "data-key": key, color: colour }));
      old.delete(key);
      const edges = boxes.map(
        ([x0, x1, y0, y1]) => `M${this.toX(x0)} ${this.toY(y0)}H${this.toX(x1)}V${this.toY(y1)}H${this.toX(x0)}z`,
      );
      path.setAttribute("d", edges.join(""));
      path.setAttribute(
        "class",
        `${boxes.every(([, , y0, y1]) => y0 === y1) ? "level" : "area"}${isPale ? " pale" : ""}`,
      );
    }
    for (const path of old.values()) path.remove();
  }

  drawLines(places) {
    const lines = places.map((place) =>
      svg("line", { x1: this.toX(place), x2: this.toX(place), y1: TOP, y2: this.height - FOOT }),
    );
    this.layers.lines.replaceChildren(...lines);
  }

  light(levelOf) {
    this.levelOf = levelOf;
    if (this.spots) this.drawDots();
  }

  // One path for all the dots that look alike, which keeps a thousand of them within a frame.
  drawDots() {
    const { inks, dotInks } = this.scene;
    const batches = { [FAINT]: new Map(), [LIT]: new Map(), [STRESSED]: new Map() };
    this.spots.forEach((spot, k) => {
      if (!spot) return;
      const [level, ink] = [this.levelOf(k), dotInks[k]];
      const key = (k % LAYERS) * inks.length + ink;
      if (!batches[level].has(key)) batches[level].set(key, []);
      batches[level].get(key).push(`M${spot[0].toFixed(1)} ${spot[1].toFixed(1)}${this.outlines[level][ink]}`);
    });
    const paths = Object.entries(batches).flatMap(([level, own]) =>
      [...own]
        .sort(([a], [b]) => a - b)
        .map(([key, dots]) => svg("path", { class: level, fill: inks[key % inks.length].colour, d: dots.join("") })),
    );
    this.layers.dots.replaceChildren(...paths);
  }

  // The dot within `reach` pixels of the pointer, or null.
  nearest({ clientX, clientY }, reach) {
    const { left, top } = this.element.getBoundingClientRect();
    let found = null;
    this.spots?.forEach((spot, k) => {
      const distance = spot ? Math.hypot(spot[0] + left - clientX, spot[1] + top - clientY) : Infinity;
      if (distance < reach) [found, reach] = [k, distance];
    });
    return found;
  }

  ring(spot) {
    this.layers.rings.replaceChildren(...(spot ? [svg("circle", { cx: spot[0], cy: spot[1], r: 9 })] : []));
  }
}
