// A threshold to drag, above each criterion's gain at every place that it can take.
import { clamp, follow, html, svg } from "./kit.js";

export const CURVES = 70; // pixels
const SNAP = 2;
const DASHES = { solid: null, dash: "6 4", dot: "2 3" };

export const stroke = ({ colour, dash }) => ({ stroke: colour, "stroke-dasharray": DASHES[dash], class: "curve" });

export class Sweep {
  // `onMove` is told each cut on the way, and `onKeep` the last.
  constructor(plane, onMove, onKeep) {
    Object.assign(this, { plane, onMove, onKeep });
    const onpointerdown = (event) => this.grab(event);
    this.floor = html("div", { class: "floor", onpointerdown });
    this.handle = html(
      "div",
      { class: "handle", role: "slider", tabindex: 0, "aria-valuemin": 0, onpointerdown },
      html("b"),
    );
    this.handle.onkeydown = (event) => this.press(event);
    this.handle.onblur = () => this.isHeld || this.keep();
    plane.element.append(this.floor, this.handle);
  }

  update(data, scores, words) {
    const held = this.isHeld && this.data.cuts[this.index].at;
    Object.assign(this, { data, scores, words });
    this.kept = data?.current;
    // An answer to the last drag may come in the middle of the next.
    const same = data?.cuts.findIndex(({ at }) => at === held);
    this.index = same >= 0 ? same : this.kept;
  }

  draw(isShown) {
    const { plane, data, words } = this;
    this.handle.hidden = this.floor.hidden = !(data && isShown);
    plane.layers.extras.replaceChildren();
    if (!data) return;
    const [top, foot] = [plane.bottom + 8, plane.bottom + CURVES];
    const parts = [
      svg("rect", {
        x: plane.left,
        y: top,
        width: Math.max(0, plane.right - plane.left),
        height: foot - top,
        class: "axis",
      }),
    ];
    const write = (text, x, y, kind) => parts.push(svg("text", { x, y, class: kind }, text));
    if (!isShown) {
      write(words.choose, (plane.left + plane.right) / 2, (top + foot) / 2 + 4, "across");
      return plane.layers.extras.append(...parts);
    }
    this.spot = (curve, k) => [plane.toX(data.cuts[k].place), foot - 3 - curve.heights[k] * (foot - top - 19)];
    for (const [from, to] of data.allowed
      ? [
          [plane.left, plane.toX(data.allowed[0])],
          [plane.toX(data.allowed[1]), plane.right],
        ]
      : [])
      parts.push(
        svg(
          "rect",
          { x: from, y: top, width: to - from, height: foot - top, class: "barred" },
          svg("title", {}, words.barred),
        ),
      );
    if (data.top.length < 7) write(data.top, plane.left - 5, top + 20, "up");
    write(words.gain, plane.left - 5, (top + foot) / 2 + 10, "up");
    write("0", plane.left - 5, foot, "up");
    data.curves.forEach((curve, k) => {
      parts.push(
        svg("polyline", {
          points: curve.heights.map((_, place) => this.spot(curve, place)).join(" "),
          ...stroke(this.scores[k]),
        }),
      );
      if (curve.best == null) return;
      const [x, y] = this.spot(curve, curve.best);
      parts.push(svg("text", { x, y: y - 5, class: "across peak", style: `fill: ${this.scores[k].colour}` }, "★"));
    });
    this.points = data.curves.map((_, k) => svg("circle", { r: 4.5, fill: this.scores[k].colour, class: "point" }));
    plane.layers.extras.append(...parts, ...this.points);
    this.floor.style.cssText = `left: ${plane.left}px; width: ${plane.right - plane.left}px; top: ${top}px; height: ${foot - top}px`;
    Object.assign(this.handle, { ariaLabel: words.threshold, ariaValueMax: data.cuts.length - 1 });
    this.moveTo(this.index);
  }

  moveTo(index) {
    this.index = clamp(index, 0, this.data.cuts.length - 1);
    const cut = this.data.cuts[this.index];
    const { label } = cut.branches[0];
    this.handle.style.left = `${this.plane.toX(cut.place)}px`;
    this.handle.firstChild.textContent = `‹ ${label} ›`;
    const half = this.handle.firstChild.offsetWidth / 2;
    this.handle.firstChild.style.translate = `${Math.min(0, this.plane.width - half - this.plane.toX(cut.place))}px`;
    Object.assign(this.handle, { ariaValueNow: this.index, ariaValueText: label });
    this.plane.drawLines([cut.place]);
    this.points.forEach((point, k) =>
      this.spot(this.data.curves[k], this.index).forEach((value, axis) =>
        point.setAttribute(axis ? "cy" : "cx", value),
      ),
    );
    this.onMove(cut);
  }

  grab(press) {
    if (press.button) return;
    press.stopPropagation();
    // The handle is wider than its line, and a press on it must not move the cut by itself.
    const { left, width } = this.handle.getBoundingClientRect();
    const offset = press.currentTarget === this.handle ? press.clientX - left - width / 2 : 0;
    const go = ({ clientX }) => {
      const [place] = this.plane.placeOf({ clientX: clientX - offset, clientY: 0 });
      const distances = this.data.cuts.map((cut) => Math.abs(this.plane.toX(cut.place) - this.plane.toX(place)));
      // Many cuts can share a pixel, so the one in use and the best ones draw the pointer to them.
      const marked = [this.kept, ...this.data.curves.map(({ best }) => best)].filter((k) => distances[k] <= SNAP);
      this.moveTo(marked.sort((a, b) => distances[a] - distances[b])[0] ?? distances.indexOf(Math.min(...distances)));
    };
    this.isHeld = true;
    if (press.currentTarget === this.floor) go(press);
    follow(press, go, (isCancelled) => {
      this.isHeld = false;
      isCancelled ? this.moveTo(this.kept) : this.keep();
    });
  }

  keep() {
    if (!this.data || this.index === this.kept) return;
    this.kept = this.index;
    this.onKeep(this.data.cuts[this.index]);
  }

  press(event) {
    const steps = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -10,
      PageUp: 10,
      Home: -Infinity,
      End: Infinity,
    };
    event.stopPropagation();
    if (event.key in steps) this.moveTo(this.index + steps[event.key]);
    else if (event.key === "Escape") this.moveTo(this.kept);
    else if (event.key === "Enter" || event.key === " ") this.keep();
    else return;
    event.preventDefault();
  }
}
