// A plane for one round of an ensemble: dots of any size, over cells of colour or lines.
import { animate, clamp, svg } from "./kit.js";
import { Plane } from "./plane.js";
import { outline } from "./shapes.js";

const USUAL_SIZE = 10;
const FIRST_CODE = "0".codePointAt(0);

export class Plot extends Plane {
  // Dots swell and shrink to their new sizes.
  show(scene) {
    const to = scene.sizes ?? scene.dotInks.map(() => USUAL_SIZE);
    const from = scene.dotInks === this.scene?.dotInks ? this.sizes : to;
    this.stopSwelling?.();
    this.sizes = from;
    super.show(scene);
    if (from.every((size, k) => size === to[k])) return;
    this.stopSwelling = animate((done) => {
      this.sizes = to.map((size, k) => from[k] + (size - from[k]) * done);
      this.drawDots();
    }, 500);
  }

  // One path for all the cells of a class and a shade, in which a run of them is one box.
  mosaicPaths({ x, y, cells }) {
    const { inks, shades } = this.scene;
    const [xs, ys] = [x.map((place) => this.toX(place).toFixed(1)), y.map((place) => this.toY(place).toFixed(1))];
    const [width, boxes] = [xs.length - 1, new Map()];
    for (let first = 0, next = 1; first < cells.length; next++) {
      if (next % width && cells[next] === cells[first]) continue;
      const [row, code] = [Math.floor(first / width), cells.codePointAt(first) - FIRST_CODE];
      const [left, right] = [xs[first % width], xs[next - row * width]];
      boxes.set(code, `${boxes.get(code) ?? ""}M${left} ${ys[row]}H${right}V${ys[row + 1]}H${left}z`);
      first = next;
    }
    return [...boxes].map(([code, d]) => {
      const [ink, shade] = [Math.floor(code / shades), (code % shades) / (shades - 1)];
      return svg("path", { d, class: "cells", fill: inks[ink].colour, "fill-opacity": 0.13 + 0.25 * shade });
    });
  }

  drawRegions() {
    const { mosaic, stairs = [], levels = [], guide } = this.scene;
    const point = (x, y) => `${this.toX(x).toFixed(1)} ${this.toY(y).toFixed(1)}`;
    const steps = ({ x, heights }) => heights.map((height, k) => `${point(x[k], height)} ${point(x[k + 1], height)}`);
    const line = (look, ...points) => svg("path", { class: look, d: `M${points.join(" ")}` });
    this.layers.regions.replaceChildren(
      ...(mosaic ? this.mosaicPaths(mosaic) : []),
      ...(guide ? [line("guide", point(guide[0], guide[1]), point(guide[2], guide[3]))] : []),
      ...levels.map(([from, to, height]) => line("fit", point(from, height), point(to, height))),
    );
    this.layers.extras.replaceChildren(...stairs.map((each) => line(each.look, ...steps(each))));
  }

  drawDots() {
    const { inks, dotInks, stems, labels = [], chosen } = this.scene;
    const [hollow, ringed] = [new Set(this.scene.hollow), new Set(this.scene.ringed)];
    const usual = clamp(0.16 * Math.sqrt(this.roomOfDot), 2.2, 8) / USUAL_SIZE;
    const [paths, texts] = [new Map(), []];
    const draw = (look, ink, d) => paths.set(`${look} ${ink}`, (paths.get(`${look} ${ink}`) ?? "") + d);
    this.spots.forEach((spot, k) => {
      if (!spot) return;
      const [[x, y], radius, ink] = [spot, usual * this.sizes[k], dotInks[k]];
      const start = `M${x.toFixed(1)} ${y.toFixed(1)}`;
      if (stems) draw("stem", 0, start + (stems.x ? `H${this.toX(stems.x[k])}` : `V${this.toY(stems.y[k])}`));
      draw(hollow.has(k) ? "hollow" : "solid", ink, start + outline(inks[ink].shape, radius));
      if (ringed.has(k)) draw("ringed", 0, start + outline("circle", 1.4 * radius + 1.5));
      if (k === chosen) draw("chosen", 0, start + outline("square", 1.55 * radius + 4.5));
      if (labels[k]) texts.push(svg("text", { x, y: y - 1.4 * radius - 7, class: "across" }, labels[k]));
    });
    const drawn = [...paths].map(([key, d]) => {
      const [look, ink] = key.split(" ");
      return svg("path", { d, class: look, style: `--ink: ${inks[ink].colour}` });
    });
    this.layers.dots.replaceChildren(...drawn, ...texts);
  }
}
