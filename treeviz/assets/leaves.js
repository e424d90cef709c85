// The leaves as a table. It sorts by any column, and each leaf selects its node.
import { component, hear, heightFor, html, tell } from "./kit.js";

export class Leaves {
  constructor(parent) {
    this.scroller = html("div", { class: "scroller" });
    this.foot = html("div", { class: "aside" });
    this.element = parent.appendChild(html("div", { class: "view" }, this.scroller, this.foot));
    this.scroller.onpointerleave = () => this.point([]);
    hear(this.element, "layout", () => this.size());
    hear(this.element, "node", ({ tree, node }) => tree === this.data.tree && this.mark("pointed", node));
  }

  size() {
    this.element.style.maxHeight = `${heightFor(this.element, this.height)}px`;
  }

  update({ selected, height, ...data }) {
    const isOther = JSON.stringify(data) !== JSON.stringify(this.data);
    if (data.columns.length !== this.data?.columns.length) this.order = { column: null };
    this.data = data;
    this.height = height;
    this.size();
    if (isOther) this.draw();
    if (isOther || selected !== this.selected) this.select(selected);
  }

  draw() {
    const { sets, columns, leaves, words } = this.data;
    const isFirst = (place) => place > 0 && (place - 1) % sets[0].columns === 0;
    this.heads = columns.map(({ name, title }, place) =>
      html(
        "th",
        { scope: "col", class: isFirst(place) && "first" },
        html("button", { title, "data-repeats": "", onclick: () => this.sortBy(place) }, name),
      ),
    );
    const groups = sets.map(({ name, columns }) => html("th", { colspan: columns, class: "first set" }, name));
    const line = ({ node, path, rank, text, remark, cells }) =>
      html(
        "tbody",
        { "data-node": node, onclick: () => this.choose(node), onpointerenter: () => this.point(path) },
        html(
          "tr",
          {},
          html(
            "th",
            { colspan: columns.length },
            html("button", {}, rank ? html("b", {}, rank) : null, text),
            remark ? html("div", { class: "aside" }, remark) : null,
          ),
        ),
        html(
          "tr",
          {},
          ...cells.map(({ text, title }, place) => html("td", { title, class: isFirst(place) && "first" }, text)),
        ),
      );
    this.lines = new Map(leaves.map((leaf) => [leaf, line(leaf)]));
    this.head = html("thead", {}, html("tr", {}, html("td"), ...groups), html("tr", {}, ...this.heads));
    this.scroller.replaceChildren((this.table = html("table", {}, this.head)));
    this.foot.textContent = words.foot;
    this.arrange();
  }

  // The highest first, and on a second click the lowest. Until then they stay as they came.
  sortBy(place) {
    const { column, sign } = this.order;
    this.order = { column: place, sign: column === place ? -sign : -1 };
    this.arrange();
    this.scroller.scrollTop = 0;
  }

  arrange() {
    const { column, sign } = this.order;
    const value = (leaf) => leaf.cells[column]?.value ?? sign * Infinity;
    const sorted = this.data.leaves.toSorted((a, b) => sign * (value(a) - value(b)) || 0);
    this.table.append(...sorted.map((leaf) => this.lines.get(leaf)));
    this.heads.forEach(
      (head, place) => (head.ariaSort = place !== column ? null : sign > 0 ? "ascending" : "descending"),
    );
  }

  // A split marks the leaves below it.
  mark(name, node) {
    for (const [leaf, line] of this.lines)
      line.classList.toggle(name, leaf.node === node || (node > 0 && leaf.path.includes(node)));
  }

  select(node) {
    this.selected = node;
    this.mark("selected", node);
    const line = this.table.querySelector(".selected");
    if (!line) return;
    const [own, room] = [line, this.scroller].map((element) => element.getBoundingClientRect());
    const top = room.top + this.head.offsetHeight;
    if (own.top < top || own.bottom > room.bottom)
      this.scroller.scrollTop += own.top < top ? own.top - top : own.bottom - room.bottom;
  }

  choose(node) {
    this.select(node);
    this.send({ node });
  }

  point(nodes) {
    tell("path", { tree: this.data.tree, nodes });
  }
}

export default component(Leaves);
