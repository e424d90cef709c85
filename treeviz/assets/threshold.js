// A decision threshold to drag, with the matrix and the curves following. The server has worked out every result.
import { component, follow, html, svg, Unanswered } from "./kit.js";
import { Matrix } from "./matrix.js";

const SIDE = 190; // of a curve's square, in pixels
const percent = (share) => `${100 * share}%`;

class Threshold {
  constructor(parent) {
    this.sent = new Unanswered();
    this.slider = html("input", { type: "range", min: 0, id: "slider" });
    Object.assign(this.slider, {
      oninput: () => this.show(),
      onchange: () => this.keep(),
      onkeydown: (event) => this.press(event),
    });
    this.label = html("label", { for: "slider" });
    this.value = html("output");
    this.reset = html("button", { onclick: () => (this.moveTo(this.data.usual), this.keep()) });
    [this.strip, this.figures, this.curves] = ["strip", "figures", "curves"].map((name) =>
      html("div", { class: name }),
    );
    const lower = html("div", { class: "lower" });
    this.matrix = new Matrix(lower);
    this.matrix.send = (action) => this.send(action);
    this.matrix.element.after(this.figures, this.curves);
    const control = html("div", { class: "control" }, this.label, this.value, this.reset);
    this.element = parent.appendChild(
      html("div", { class: "view" }, control, html("div", { class: "track" }, this.strip, this.slider), lower),
    );
  }

  update({ threshold, selected, ...data }) {
    const isOther = JSON.stringify(data) !== JSON.stringify(this.data);
    Object.assign(this, { data, selected });
    if (isOther) this.draw();
    const isHeld = this.sent.isOvertaken(threshold) || this.slider.matches(":active") || this.isHeld;
    this.moveTo(isHeld ? this.slider.value : threshold);
    this.matrix.select(selected);
  }

  draw() {
    const { results, steps, ticks, words, colour, curves, matrix } = this.data;
    this.element.style.setProperty("--colour", colour);
    this.slider.max = steps;
    [this.label.textContent, this.reset.textContent] = [words.threshold, words.reset];
    const bars = results.flatMap(({ highest, bars }) =>
      bars.map((size, side) =>
        size > 0
          ? html("i", { class: side ? "below" : "above", style: `left: ${percent(highest / steps)}; --size: ${size}` })
          : null,
      ),
    );
    this.strip.replaceChildren(
      html("div", { class: "called" }),
      ...bars.filter(Boolean),
      html("span", { class: "name above" }, words.above),
      html("span", { class: "name below" }, words.below),
      ...ticks.map((tick, k) =>
        html("span", { class: "tick", style: `left: ${percent(k / (ticks.length - 1))}` }, tick),
      ),
    );
    this.dots = curves.map(() => svg("circle", { r: 6.5, class: "dot" }));
    this.curves.replaceChildren(...curves.map((curve, k) => this.curve(curve.words, k)));
    this.matrix.update({ ...matrix, cells: results[0].cells, selected: this.selected });
  }

  curve({ title, x, y }, k) {
    const { results, ticks, words } = this.data;
    const at = ({ points }) => [points[k][0] * SIDE, (1 - points[k][1]) * SIDE];
    const write = (text, attributes) => svg("text", attributes, text);
    const marks = [0, 2, 4].flatMap((place) => [
      write(ticks[place], { x: (place / 4) * SIDE, y: SIDE + 16 }),
      write(ticks[place], { x: -7, y: (1 - place / 4) * SIDE + 4, class: "up" }),
    ]);
    const square = svg("rect", { width: SIDE, height: SIDE, class: "square" });
    // A press on the curve goes to its nearest corner.
    const go = ({ clientX, clientY }) => {
      const { left, top } = square.getBoundingClientRect();
      const distance = (result) => Math.hypot(at(result)[0] - clientX + left, at(result)[1] - clientY + top);
      this.moveTo(results.reduce((a, b) => (distance(b) < distance(a) ? b : a)).highest);
    };
    const onpointerdown = (press) => {
      this.isHeld = true;
      go(press);
      follow(press, go, () => ((this.isHeld = false), this.keep()));
    };
    const plot = svg(
      "g",
      { transform: "translate(56 8)", onpointerdown },
      square,
      svg("path", { d: `M0 ${SIDE}L${SIDE} 0`, class: "chance" }),
      write(words.chance, { transform: `translate(${SIDE * 0.6 + 10} ${SIDE * 0.4 + 10}) rotate(-45)` }),
      svg("polyline", { points: results.map(at).join(" ") }),
      ...marks,
      write(x, { x: SIDE / 2, y: SIDE + 33 }),
      write(y, { transform: `translate(-44 ${SIDE / 2}) rotate(-90)` }),
      this.dots[k],
    );
    return html("figure", {}, html("figcaption", {}, title), svg("svg", { width: SIDE + 76, height: SIDE + 46 }, plot));
  }

  get place() {
    return this.data.results.findIndex(({ highest }) => highest >= this.slider.value);
  }

  moveTo(threshold) {
    this.slider.value = threshold;
    this.show();
  }

  show() {
    const { results, steps, usual, figures } = this.data;
    const [result, threshold] = [results[this.place], this.slider.valueAsNumber];
    this.value.textContent = this.slider.ariaValueText = `${(100 * threshold) / steps}%`;
    this.strip.style.setProperty("--at", percent(threshold / steps));
    this.reset.disabled = threshold === usual;
    this.matrix.fill(result.cells);
    this.figures.replaceChildren(
      ...figures.map(({ name }, k) => html("div", {}, html("span", {}, name), html("b", {}, result.figures[k]))),
    );
    result.points.forEach(([x, y], k) =>
      this.dots[k].setAttribute("transform", `translate(${x * SIDE} ${(1 - y) * SIDE})`),
    );
  }

  keep() {
    this.sent.add(this.slider.valueAsNumber);
    this.send({ threshold: this.slider.valueAsNumber });
  }

  // An arrow key goes on to the next threshold that changes anything.
  press(event) {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { results } = this.data;
    this.moveTo(step > 0 ? results[this.place].highest + 1 : (results[this.place - 1]?.highest ?? 0));
    this.keep();
  }
}

export default component(Threshold);
