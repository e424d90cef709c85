// Shows Graphviz's SVG, and pans, zooms and marks it. Which nodes are drawn and marked is decided on the server.

const READABLE = 1; // the scale at which the smallest text is 12 px
const READABLE_IF_WHOLE = 0.75; // in a smaller window, a small tree shrinks this far before it is cut
const READABLE_IN_HAND = 0.6;
const isPhone = () => window.innerWidth < 640;
const MARGIN = 16;
const canvases = new WeakMap();

class Canvas {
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
    this.stage.onpointerup = this.stage.onpointerleave = this.stage.onpointercancel = (event) =>
      this.pointers.delete(event.pointerId);
    this.stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.observer = new ResizeObserver(() => this.svg && this.frame());
    this.observer.observe(this.stage);
  }

  update(data, send) {
    const before = this.data;
    Object.assign(this, { data, send });
    this.box.style.height = `${isPhone() ? Math.min(data.height, 380) : data.height}px`;
    this.stage.classList.toggle("selectable", data.selectable);
    const isOtherTree = data.scene !== before?.scene;
    if (isOtherTree) this.isMoved = false;
    const isNew = data.svg !== before?.svg;
    if (isNew) this.draw();
    this.mark();
    this.showBar();
    if (isNew || isOtherTree) this.frame();
    if (!isOtherTree && data.focus !== before.focus) this.reveal(this.node(data.focus));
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
    for (const part of this.svg.querySelectorAll("[data-kind]")) part.setAttribute("class", part.dataset.kind);
    for (const added of this.svg.querySelectorAll(".added")) added.remove();
    for (const [name, ids] of Object.entries(this.data.marks))
      for (const id of ids) this.svg.querySelector(`#${id}`)?.classList.add(name);
    for (const node of this.svg.querySelectorAll(".node.difference")) {
      const { x, y } = node.getBBox();
      this.write(node, "≠", { x: x - 5, y: y + 9, class: "added badge" });
    }
    for (const [index, answer] of Object.entries(this.data.answers)) {
      const node = this.node(index);
      const title = node.querySelector("text[font-weight=bold]");
      const { x, width } = title.getBBox();
      this.write(node, answer, { x: x + width / 2, y: title.getAttribute("y"), class: "added answer" });
    }
    const entry = this.node(this.data.focus) ?? this.node(0);
    for (const node of this.svg.querySelectorAll("g.node")) node.setAttribute("tabindex", node === entry ? 0 : -1);
  }

  write(node, words, attributes) {
    const text = Object.assign(document.createElementNS(this.svg.namespaceURI, "text"), { textContent: words });
    for (const [name, value] of Object.entries(attributes)) text.setAttribute(name, value);
    node.append(text);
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

  bounds(node) {
    const [inner, outer] = [node.querySelector(".outline"), this.stage].map((element) => element.getBoundingClientRect());
    return new DOMRect(inner.left - outer.left, inner.top - outer.top, inner.width, inner.height);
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
    const largest = this.box.matches(":fullscreen") ? 3 : this.data.height / 350; // trees side by side stay alike
    const scale = Math.max(least, Math.min(width / this.width, height / this.height, largest));
    this.camera = { scale, x: (width - scale * this.width) / 2, y: Math.max(0, (height - scale * this.height) / 3) };
    this.apply();
  }

  frame() {
    if (!this.stage.clientWidth) return;
    const readable = isPhone() ? READABLE_IN_HAND : this.data.isWhole ? READABLE_IF_WHOLE : READABLE;
    if (!this.isMoved) this.fit(this.data.fitsAll ? 0 : readable);
    if (!this.isMoved) this.reveal(this.node(this.touched ?? this.data.focus));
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

export default function ({ parentElement, data, setTriggerValue }) {
  if (!canvases.has(parentElement)) canvases.set(parentElement, new Canvas(parentElement));
  const canvas = canvases.get(parentElement);
  canvas.update(data, (action) => setTriggerValue("action", action));
  // Streamlit also calls this when one update overtakes another.
  return () => canvas.stage.isConnected || canvas.observer.disconnect();
}
