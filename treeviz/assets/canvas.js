// Shows the drawing of a tree that suits the window, and pans, zooms and marks it. The server makes the drawings.
import {
  SpaceBelow,
  TAP_SLOP,
  clamp,
  component,
  hear,
  heightFor,
  html,
  isCalm,
  lastTold,
  listen,
  painted,
  preventFling,
  svg,
  tell,
} from "./kit.js";
import { mark, pointAlong, run } from "./marks.js";

const [MIN_SCALE, MIN_OPENED_SCALE] = [0.5, 0.7]; // a tree shrinks this far before it is cut
const MIN_PAIRED_SCALE = 0.86; // which gives titles of 12 px
const PROJECTOR = 768; // the height of the window that the server plans for
const [MIN_HEIGHT, MAX_PHONE_HEIGHT] = [240, 580];
const BUTTONS = 52; // the room that stays below the canvas
const MARGIN = 16;
const isPhone = () => innerWidth < 640;
const scaleIn = ([width, height], size) => Math.min(width / size[0], height / size[1]);
const sideBySide = new Set(); // the canvases whose trees share a layout and a scale

export class Canvas {
  constructor(parent) {
    this.box = parent.querySelector(".canvas");
    this.stage = parent.querySelector(".stage");
    this.camera = { x: 0, y: 0, scale: 1 };
    this.pointers = new Map();
    this.isMoved = false;
    this.box.querySelector(".tools").onclick = (event) => this.useTool(event.target.dataset.do);
    this.stage.onclick = (event) => this.dragged < TAP_SLOP && this.activate(event.target.closest("g.node"));
    this.stage.onkeydown = (event) => this.press(event);
    this.stage.onpointerdown = (event) => {
      this.pointers.set(event.pointerId, event);
      this.dragged = 0;
      preventFling(event);
    };
    this.stage.onpointermove = (event) => this.drag(event);
    for (const type of ["pointerup", "pointerleave", "pointercancel"])
      this.stage.addEventListener(type, (event) => this.pointers.delete(event.pointerId));
    this.stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    const refit = () => this.data && this.refit();
    this.space = new SpaceBelow(this.box, refit);
    this.box.onfullscreenchange = refit;
    listen(this.box, "resize", refit);
    const pointAt = (node) => tell("node", { tree: this.data.scene, node: node ? Number(node.id.slice(1)) : null });
    this.stage.onpointerover = (event) =>
      event.pointerType === "touch" || pointAt(event.target.closest("g.node:not(.stub)"));
    this.box.onpointerleave = () => pointAt(null);
    hear(this.box, "layout", refit);
    hear(this.box, "path", ({ tree, nodes }) => tree === this.data.scene && pointAlong(this.svg, nodes));
    hear(this.box, "frame", ({ reel, isNext }) => reel === this.data.reel?.id && this.showFrame(isNext));
  }

  update(data) {
    const before = this.data;
    this.data = data;
    this.stage.classList.toggle("selectable", data.selectable);
    const isOtherTree = data.scene !== before?.scene;
    if (isOtherTree) this.isMoved = false;
    this.showBar();
    data.hasNeighbours ? sideBySide.add(this) : sideBySide.delete(this);
    for (const each of sideBySide) if (!each.box.isConnected) sideBySide.delete(each);
    this.refit(isOtherTree);
    for (const each of sideBySide) if (each !== this) each.refit();
    this.mark();
    tell("selected", { tree: data.scene, node: data.marks.nodes.selected?.[0] ?? null });
    if (!isOtherTree && data.focus !== before.focus) this.reveal(this.node(this.marks.focus));
  }

  // The height that the window has left for the canvas, in proportion to the one that was planned.
  heightInWindow() {
    const planned = this.data.height * clamp(innerHeight / PROJECTOR, 1, 1.6);
    const left = this.space.pixels - BUTTONS;
    if (isPhone()) return Math.min(0.72 * innerHeight, MAX_PHONE_HEIGHT);
    return Math.floor(Math.min(planned, left < MIN_HEIGHT ? innerHeight - 2 * BUTTONS : left));
  }

  // The first drawing whose text can be read in the room, or else the one that comes nearest.
  choice(room) {
    const [{ drawings }, scale] = [this.data, ({ size }) => scaleIn(room, size)];
    const nearest = drawings.reduce((best, each) => (scale(each) > scale(best) ? each : best));
    return drawings.find((each) => scale(each) >= each.minScale) ?? nearest;
  }

  // The height of all but the stage: the border, the legend with the tools, and the footnotes.
  get surround() {
    return [".bar", ".footnotes"].reduce((sum, part) => sum + this.box.querySelector(part).offsetHeight, 2);
  }

  refit(isOtherTree = false) {
    const presented = heightFor(this.box);
    const isFull = this.box.matches(":fullscreen");
    const width = this.stage.clientWidth;
    // Trees side by side get the same room, though only one may have a footnote.
    const bar = Math.max(...[this, ...(isFull ? [] : sideBySide)].map((each) => each.surround));
    this.stage.style.marginBottom = `${bar - this.surround}px`;
    let height = isFull ? innerHeight : (presented ?? this.heightInWindow());
    // Trees side by side have their rankings above them. They run on below the window rather than become unreadable.
    const isReadable = (each) => scaleIn([width, height - bar], each.size) >= MIN_PAIRED_SCALE;
    if (this.data.hasNeighbours && !isFull && !presented && !this.data.drawings.some(isReadable))
      height = Math.max(height, this.data.height);
    // While the user looks around, the drawing stays the same.
    const kept = this.isMoved && !isFull && this.data.drawings[this.chosen];
    const drawing = kept || this.choice([width || innerWidth, height - bar]);
    if (isPhone() && !isFull && !this.data.isOverview)
      height = clamp(bar + drawing.size[1] * Math.min(1, width / drawing.size[0]) + MARGIN, 200, height);
    this.box.style.height = `${height}px`;
    this.largest = isFull || presented ? 2.5 : this.data.maxScale * clamp(innerHeight / PROJECTOR, 1, 1.3);
    this.chosen = this.data.drawings.indexOf(drawing);
    const [before, shape] = [this.drawing, `${width} ${height - bar} ${drawing.size}`];
    this.drawing = drawing;
    if (drawing.svg !== before?.svg) this.draw();
    if (drawing.svg !== before?.svg || shape !== this.shape || isOtherTree) this.frame();
    this.shape = shape;
  }

  // Those of the frame that the player has come to, or of the nearest that this picture can show.
  get marks() {
    const [{ reel, marks }, told] = [this.data, lastTold("frame")];
    if (!reel || told?.reel !== reel.id) return marks;
    const frames = Object.keys(reel.marks).map(Number);
    return reel.marks[Math.min(frames.at(-1), Math.max(frames[0], told.index))];
  }

  showFrame(isNext) {
    const { focus, runners } = this.marks;
    this.mark();
    for (const index of [...new Set(runners.map(([child]) => child)), focus]) this.reveal(this.node(index));
    run(this.svg, isNext && !isCalm() ? runners : [], this.data.inks);
  }

  node(index) {
    return this.stage.querySelector(`#n${index}`);
  }

  draw() {
    const hadFocus = this.stage.matches(":focus-within");
    const anchor = this.touched ?? this.data.focus;
    const was = this.isMoved && this.node(anchor) && this.bounds(this.node(anchor));
    const parsed = new DOMParser().parseFromString(this.drawing.svg, "image/svg+xml").documentElement;
    [this.width, this.height] = parsed.getAttribute("viewBox").split(" ").slice(2).map(Number);
    for (const name of ["viewBox", "width", "height"]) parsed.removeAttribute(name);
    this.world = parsed.appendChild(svg("g", {}, ...parsed.children));
    this.stage.replaceChildren((this.svg = parsed));
    for (const node of parsed.querySelectorAll("g.node")) node.setAttribute("role", "button");
    for (const part of parsed.querySelectorAll("g.node, g.edge, g.band")) part.dataset.kind = part.getAttribute("class");
    for (const stripe of parsed.querySelectorAll(".band [fill-opacity]")) stripe.style.color = stripe.getAttribute("fill");
    this.mark();
    this.apply();
    const kept = this.node(anchor);
    if (was && kept) {
      // Keep the node that the user was at where it was on screen.
      const now = this.bounds(kept);
      this.move(was.left - now.left, was.top - now.top);
    }
    if (hadFocus) kept?.focus({ preventScroll: true });
  }

  mark() {
    mark(this.svg, this.marks, this.data.answers);
    const entry = this.node(this.data.focus) ?? this.node(0);
    for (const node of this.svg.querySelectorAll("g.node")) node.setAttribute("tabindex", node === entry ? 0 : -1);
  }

  showBar() {
    const entries = this.data.legend.map(([glyph, colour, meaning]) =>
      html("span", { title: meaning }, html("i", { style: `color: ${colour}` }, glyph), meaning),
    );
    this.box.querySelector(".key").replaceChildren(...entries);
    this.box.querySelector(".footnotes").replaceChildren(...this.data.footnotes.map((note) => html("p", {}, note)));
    for (const button of this.box.querySelectorAll("[data-do]")) {
      const tool = this.data.tools[button.dataset.do];
      Object.assign(button, { hidden: !tool }, tool);
    }
    this.stage.ariaLabel = this.data.description;
  }

  // Without the stroke, which only Firefox would count in a bounding rectangle.
  bounds(node) {
    const [outline, stage] = [node.querySelector(".outline"), this.stage.getBoundingClientRect()];
    const [{ x, y, width, height }, { a, d, e, f }] = [outline.getBBox(), outline.getScreenCTM()];
    return new DOMRect(a * x + e - stage.left, d * y + f - stage.top, a * width, d * height);
  }

  apply() {
    const { x, y, scale } = this.camera;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  move(right, down) {
    this.camera.x += right;
    this.camera.y += down;
    this.apply();
  }

  // Centre the tree at the scale that fits it, but no smaller than `least`. Trees side by side are given one size.
  fit(least) {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const size = [this.width, this.height].map((own, axis) => Math.max(own, this.drawing.size[axis]));
    const scale = Math.max(least, Math.min(scaleIn([width, height], size), this.largest));
    this.camera = { scale, x: (width - scale * this.width) / 2, y: Math.max(0, (height - scale * size[1]) / 2.5) };
    this.apply();
  }

  // Branches that were opened may reach past the edge, rather than make the tree too small to read.
  frame() {
    if (!this.stage.clientWidth) return;
    const planned = scaleIn([this.stage.clientWidth, this.stage.clientHeight], this.drawing.size);
    if (!this.isMoved) this.fit(this.data.isOverview ? 0 : clamp(planned, MIN_SCALE, MIN_OPENED_SCALE));
    if (!this.isMoved) this.reveal(this.node(this.touched ?? this.marks.focus));
    this.touched = undefined;
  }

  reveal(node) {
    if (!node) return;
    const { left, right, top, bottom } = this.bounds(node);
    const shift = (low, high, size) => (low < 0 ? MARGIN - low : high > size ? size - MARGIN - high : 0);
    this.move(shift(left, right, this.stage.clientWidth), shift(top, bottom, this.stage.clientHeight));
  }

  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const scale = clamp(this.camera.scale * factor, 0.005, 6);
    const change = scale / this.camera.scale;
    this.camera = { scale, x: x - (x - this.camera.x) * change, y: y - (y - this.camera.y) * change };
    this.isMoved = true;
    this.apply();
  }

  zoomAt(factor, event) {
    const { left, top } = this.stage.getBoundingClientRect();
    this.zoom(factor, event.clientX - left, event.clientY - top);
  }

  wheel(event) {
    event.preventDefault();
    this.zoomAt(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0015)), event);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.dragged += Math.abs(right) + Math.abs(down);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const span = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      this.zoomAt(span(event) / span(last), other);
    } else if (this.dragged >= TAP_SLOP) {
      this.isMoved = true;
      this.move(right, down);
    }
  }

  activate(node) {
    if (!node) return;
    const index = Number(node.id.slice(1));
    if (node.classList.contains("stub")) {
      this.touched = index;
      this.send({ do: "open", node: index });
    } else if (this.data.selectable) {
      this.svg.querySelector(".selected")?.classList.remove("selected");
      node.classList.add("selected");
      tell("selected", { tree: this.data.scene, node: index });
      painted().then(() => this.send({ do: "select", node: index })); // Asking for a run would delay that frame.
    }
  }

  // The nearest node in the direction of an arrow key.
  neighbour(from, [right, down]) {
    const centre = (node) => {
      const { x, y, width, height } = this.bounds(node);
      return [x + width / 2, y + height / 2];
    };
    const [x, y] = centre(from);
    const distance = (node) => {
      const [dx, dy] = centre(node).map((value, axis) => value - [x, y][axis]);
      const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down + dy * right)];
      if (ahead < 5 * this.camera.scale) return Infinity;
      return down ? 4 * ahead + aside : ahead + 20 * aside;
    };
    const others = [...this.svg.querySelectorAll("g.node:not(.hidden)")].filter((node) => distance(node) < Infinity);
    return others.sort((a, b) => distance(a) - distance(b))[0];
  }

  press(event) {
    const node = event.target.closest("g.node");
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const tool = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction && node) {
      const next = this.neighbour(node, direction);
      next?.focus({ preventScroll: true });
      this.reveal(next);
    } else if (event.key === "Enter" || event.key === " ") this.activate(node);
    else if (tool) this.useTool(tool);
    else return;
    event.preventDefault();
  }

  useTool(tool) {
    const step = this.data.isOverview ? 1.6 : 1.25;
    if (tool === "in" || tool === "out") this.zoom(tool === "in" ? step : 1 / step);
    if (tool === "fit") {
      this.fit(0);
      this.isMoved = true;
    }
    if (tool === "full" || tool === "unfold") this.isMoved = false;
    if (tool === "full") document.fullscreenElement ? document.exitFullscreen() : this.box.requestFullscreen();
    if (tool === "fold" || tool === "unfold") this.send({ do: tool, node: this.data.focus });
  }
}

export default component(Canvas);
