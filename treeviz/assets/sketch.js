// A plane to paint points on. The points are the browser's until the outbox has confirmed them; the regions are the server's.
import { clamp, component, follow, html, nextSerial, SpaceBelow, svg, tell } from "./kit.js";
import { Plane, SIDE } from "./plane.js";

const [CLASSES, CURVE] = ["classification", "regression"];
const SPACING = { [CLASSES]: 20, [CURVE]: 9 }; // pixels between the points of a stroke
const SPRAY = 16;
const REACH = 18; // of the hand and the eraser
const KEY_STEP = 20; // places
const LEAST_HEIGHT = 380; // pixels, however little of the window is left

// These outlast a plane that is drawn anew.
let tool = { does: "paint", label: "A" };
let latest = { serial: 0 };

class Sketch {
  constructor(parent) {
    this.box = parent.querySelector(".view");
    this.tools = html("div", { class: "tools", role: "toolbar" });
    this.plane = new Plane();
    this.hint = html("div", { class: "hint", role: "status" });
    this.brush = [SIDE / 2, SIDE / 2];
    Object.assign(this.plane.element, { tabIndex: 0, role: "application" });
    this.plane.element.append(this.hint);
    this.plane.element.onpointerdown = (event) => this.press(event);
    this.plane.element.onkeydown = (event) => this.key(event);
    this.plane.element.onblur = () => (
      this.stroke?.isByKeys && this.finish(),
      this.plane.layers.extras.replaceChildren()
    );
    this.box.append(this.tools, this.plane.element);
    this.space = new SpaceBelow(this.box, () => this.size());
  }

  size() {
    this.box.style.height = `${clamp(this.space.pixels, LEAST_HEIGHT, this.data.height)}px`;
  }

  update(data) {
    this.data = data;
    this.size();
    this.plane.element.ariaLabel = data.words.plane;
    const isAhead = latest.serial > data.confirmed;
    if (!this.stroke) {
      const tasks = Object.keys(data.planes);
      const own = { table: data.table, points: data.points, task: tasks.length > 1 && !tool.label ? CURVE : tasks[0] };
      ({ table: this.table, points: this.points, task: this.task } = isAhead ? latest : own);
    }
    if (!(this.task in data.planes)) return;
    if (this.task === CURVE ? tool.label : !tool.label)
      tool = { ...tool, label: this.task === CURVE ? null : data.brushes[0] };
    if (!this.points.length) tool = { ...tool, does: "paint" };
    if (this.stroke) this.post(false);
    this.drawTools();
    this.draw();
  }

  drawTools() {
    const { brushes, planes, words } = this.data;
    const focused = [...this.tools.children].indexOf(this.box.getRootNode().activeElement);
    const button = (own, attributes, ...children) => {
      const isInUse = own.does === tool.does && (own.does !== "paint" || own.label === tool.label);
      const onclick = () => {
        tool = { ...tool, ...own };
        this.update(this.data);
      };
      return html("button", { "aria-pressed": String(isInUse), onclick, ...attributes }, ...children);
    };
    const brush = (label) => {
      const { colour, glyph } = planes[CLASSES].inks[planes[CLASSES].classes.indexOf(label)];
      return button(
        { does: "paint", label },
        { "aria-label": words.paint.replace("#", label) },
        html("i", { style: `color: ${colour}` }, `${glyph} `),
        label,
      );
    };
    const isBlank = !this.points.length;
    const offers = (task) => task in planes && (isBlank || task === this.task);
    this.tools.replaceChildren(
      ...(offers(CLASSES) ? brushes.map(brush) : []),
      ...(offers(CURVE) ? [button({ does: "paint", label: null }, {}, `∿ ${words.curve}`)] : []),
      ...["move", "erase"].map((does) => button({ does }, { disabled: isBlank }, words[does])),
      html(
        "button",
        { class: "clear", disabled: isBlank, onclick: () => (this.begin(), this.change([]), this.finish()) },
        words.clear,
      ),
    );
    this.tools.children[focused]?.focus();
    this.plane.element.dataset.tool = tool.does;
  }

  draw() {
    const { planes, regions, reach, most, words } = this.data;
    const { axes, inks, classes } = planes[this.task];
    const placeOf = (value) => (value == null || value < 0 || value > reach ? null : (value / reach) * SIDE);
    const dotInks = this.points.map(([, , label]) => (classes.length ? classes.indexOf(String(label)) : 0));
    const [x, y] = axes.map((axis, side) => ({
      ...axis,
      dots: this.points.map((point, k) => (dotInks[k] < 0 ? null : placeOf(point[side]))),
    }));
    this.plane.show({ x, y, inks, dotInks, regions: this.points.length ? regions : [], radius: 5 });
    this.plane.name("x", x.title);
    this.plane.name("y", y.title);
    this.hint.textContent = !this.points.length ? words.blank : this.points.length >= most ? words.full : "";
  }

  valuesAt(pointer) {
    return this.plane
      .placeOf(pointer)
      .map((place) => Number(((Math.round(place) / SIDE) * this.data.reach).toFixed(2)));
  }

  change(points) {
    this.points = points;
    this.stroke.isChanged = true;
    this.draw();
    this.post(false);
  }

  // While a stroke lasts, it is sent whenever the server has caught up, so that the tree follows the hand.
  post(isLast) {
    const { stroke, table, task, points, data } = this;
    const isBetween = latest.serial > data.confirmed || !data.points.length || !points.length;
    if (!stroke.isChanged || (isBetween && !isLast)) return;
    const serial = nextSerial(data.confirmed);
    Object.assign(stroke, { isChanged: false, first: stroke.first ?? serial });
    latest = { table, task, points, serial, stroke: stroke.first };
    tell("typed", [latest]);
  }

  begin(pointer) {
    this.stroke = { held: pointer && tool.does === "move" ? this.plane.nearest(pointer, REACH) : null };
    if (pointer && tool.does !== "move") this.use(pointer);
  }

  use(pointer) {
    const { stroke, points } = this;
    if (tool.does === "move") {
      if (stroke.held == null) return;
      this.change(points.with(stroke.held, [...this.valuesAt(pointer), ...points[stroke.held].slice(2)]));
      this.plane.ring(this.plane.spots[stroke.held]);
    } else if (tool.does === "erase") {
      for (let dot; (dot = this.plane.nearest(pointer, REACH)) != null;) this.change(this.points.toSpliced(dot, 1));
    } else this.paint(pointer);
  }

  // A quick stroke comes as few events, so the points are laid along the way between them.
  paint({ clientX, clientY }) {
    const { stroke } = this;
    const spots = stroke.last ? [] : [(stroke.last = [clientX, clientY])];
    const spray = (value) => value + (this.task === CLASSES ? SPRAY * (2 * Math.random() - 1) : 0);
    for (let way; (way = Math.hypot(clientX - stroke.last[0], clientY - stroke.last[1]) / SPACING[this.task]) >= 1;) {
      stroke.last = [clientX, clientY].map((end, axis) => stroke.last[axis] + (end - stroke.last[axis]) / way);
      spots.push(stroke.last.map(spray));
    }
    const added = spots.map(([clientX, clientY]) => [
      ...this.valuesAt({ clientX, clientY }),
      ...(tool.label ? [tool.label] : []),
    ]);
    const room = this.data.most - this.points.length;
    if (added.length && room > 0) this.change([...this.points, ...added.slice(0, room)]);
  }

  finish() {
    const isUnchanged = !this.stroke.isChanged;
    this.post(true);
    this.stroke = null;
    this.plane.ring(null);
    isUnchanged ? this.update(this.data) : this.drawTools();
  }

  press(event) {
    if (event.button || this.stroke) return;
    this.begin(event);
    follow(
      event,
      (moved) => this.use(moved),
      () => this.finish(),
    );
  }

  // With Move, Enter picks a point up and puts it down again.
  key(event) {
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if ((!direction && event.key !== "Enter" && event.key !== " ") || (this.stroke && !this.stroke.isByKeys)) return;
    event.preventDefault();
    if (direction)
      this.brush = this.brush.map((place, axis) =>
        clamp(place + direction[axis] * KEY_STEP * (event.shiftKey ? 5 : 1), 0, SIDE),
      );
    const [x, y] = [this.plane.toX(this.brush[0]), this.plane.toY(this.brush[1])];
    const { left, top } = this.plane.element.getBoundingClientRect();
    const pointer = { clientX: left + x, clientY: top + y };
    this.plane.layers.extras.replaceChildren(
      svg("path", { class: "brush", d: `M${x - 12} ${y}h24M${x} ${y - 12}v24` }),
    );
    if (direction) return this.stroke && this.use(pointer);
    if (this.stroke) return this.finish();
    this.begin(pointer);
    this.stroke.isByKeys = true;
    this.stroke.held == null ? this.finish() : this.plane.ring(this.plane.spots[this.stroke.held]);
  }
}

export default component(Sketch);
