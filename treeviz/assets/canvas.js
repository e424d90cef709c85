// Shows Graphviz's SVG, and pans, zooms and marks it. Which nodes are drawn and marked is decided on the server.
import { component, hear, heightFor, isCalm, lastTold, tell } from "./kit.js";
import { mark, pointAlong, run } from "./marks.js";

const READABLE = 1; // the scale at which the smallest text is 12 px
const READABLE_IF_WHOLE = 0.75; // a small tree, or a row's path, shrinks this far before it is cut
const READABLE_IN_HAND = 0.6;
const isPhone = () => window.innerWidth < 640;
const MARGIN = 16;

export class Canvas {
  constructor(parent) {
    this.box = parent.querySelector(".canvas");
    this.stage = parent.querySelector(".stage");
    this.camera = { x: 0, y: 0, scale: 1 };
    this.pointers = new Map();
    this.isMoved = false;
    this.box.querySelector(".tools").onclick = (event) => this.useTool(event.target.dataset.do);
    this.stage.onclick = (event) => this.dragged < 5 && this.activate(event.target.closest("g.node"));
    this.stage.onkeydown = (event) => this.press(event);
    this.stage.onpointerdown = (event) => {
      this.pointers.set(event.pointerId, event);
      this.dragged = 0;
    };
    this.stage.onpointermove = (event) => this.drag(event);
    this.stage.onpointerup =
      this.stage.onpointerleave =
      this.stage.onpointercancel =
        (event) => this.pointers.delete(event.pointerId);
    this.stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.svg && this.frame()).observe(this.stage);
    const pointAt = (node) => tell("node", { tree: this.data.scene, node: node ? Number(node.id.slice(1)) : null });
    this.stage.onpointerover = (event) =>
      event.pointerType === "touch" || pointAt(event.target.closest("g.node:not(.stub)"));
    this.box.onpointerleave = () => pointAt(null);
    hear(this.box, "layout", () => this.size());
    hear(this.box, "path", ({ tree, nodes }) => tree === this.data.scene && pointAlong(this.svg, nodes));
    hear(this.box, "frame", ({ reel, isNext }) => reel === this.data.reel?.id && this.showFrame(isNext));
  }

  update(data) {
    const before = this.data;
    this.data = data;
    this.size();
    this.stage.classList.toggle("selectable", data.selectable);
    const isOtherTree = data.scene !== before?.scene;
    if (isOtherTree) this.isMoved = false;
    const isNew = data.svg !== before?.svg;
    if (isNew) this.draw();
    this.mark();
    this.showBar();
    if (isNew || isOtherTree) this.frame();
    if (!isOtherTree && data.focus !== before.focus) this.reveal(this.node(this.marks.focus));
  }

  size() {
    this.room = heightFor(this.box, this.data.height, this.data.footnotes);
    this.box.style.height = `${isPhone() ? Math.min(this.room, 380) : this.room}px`;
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
    const parsed = new DOMParser().parseFromString(this.data.svg, "image/svg+xml").documentElement;
    [this.width, this.height] = parsed.getAttribute("viewBox").split(" ").slice(2).map(Number);
    for (const name of ["viewBox", "width", "height"]) parsed.removeAttribute(name);
    this.world = document.createElementNS(parsed.namespaceURI, "g");
    this.world.append(...parsed.children);
    parsed.append(this.world);
    this.stage.replaceChildren((this.svg = parsed));
    for (const node of parsed.querySelectorAll("g.node")) {
      node.querySelector("path, polygon").classList.add("outline");
      node.setAttribute("role", "button");
      node.setAttribute("tabindex", -1);
      node.dataset.kind = node.getAttribute("class");
    }
    for (const edge of parsed.querySelectorAll("g.edge")) edge.dataset.kind = "edge";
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
    const entries = this.data.legend.map(([glyph, colour, meaning]) => {
      const entry = Object.assign(document.createElement("span"), { title: meaning });
      const sign = Object.assign(document.createElement("i"), { textContent: glyph });
      sign.style.color = colour;
      entry.append(sign, meaning);
      return entry;
    });
    this.box.querySelector(".key").replaceChildren(...entries);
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

  // Centre the tree at the scale that fits it, but no smaller than `least`.
  fit(least) {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const isOnShow = this.box.matches(":fullscreen") || this.room !== this.data.height;
    const largest = isOnShow ? 2.5 : this.room / 350; // trees side by side stay alike
    const scale = Math.max(least, Math.min(width / this.width, height / this.height, largest));
    this.camera = { scale, x: (width - scale * this.width) / 2, y: Math.max(0, (height - scale * this.height) / 3) };
    this.apply();
  }

  frame() {
    if (!this.stage.clientWidth) return;
    const readable = isPhone() ? READABLE_IN_HAND : this.data.mayShrink ? READABLE_IF_WHOLE : READABLE;
    if (!this.isMoved) this.fit(this.data.fitsAll ? 0 : readable);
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
    const scale = Math.min(6, Math.max(0.03, this.camera.scale * factor));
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
    } else if (this.dragged >= 5) {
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
      this.send({ do: "select", node: index });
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
    if (tool === "in" || tool === "out") this.zoom(tool === "in" ? 1.25 : 0.8);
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
