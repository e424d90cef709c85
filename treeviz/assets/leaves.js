// The leaves as a table. It sorts by any column, each leaf selects its node, and in the app it takes a name.
import { component, hear, heightFor, html, SpaceBelow, tell, Unanswered } from "./kit.js";

const BUTTONS = 44; // the room that stays below the table
const LEAST_HEIGHT = 260; // With less room than this on the first screen, the table keeps its usual height.

export class Leaves {
  constructor(parent) {
    Object.assign(this, { parent, sort: 0, sent: new Unanswered() });
    this.scroller = html("div", { class: "scroller" });
    this.foot = html("div", { class: "aside" });
    this.element = parent.appendChild(html("div", { class: "view" }, this.scroller, this.foot));
    this.scroller.onpointerleave = () => this.point([]);
    this.resizes = new ResizeObserver(() => requestAnimationFrame(() => this.size()));
    this.space = new SpaceBelow(this.element, () => this.size());
    hear(this.element, "layout", () => this.size());
    hear(this.element, "node", ({ tree, node }) => tree === this.data.tree && this.mark("pointed", node));
  }

  // It ends with a whole leaf: half a rule would read as all of it.
  size() {
    const { element, scroller } = this;
    const room = this.space.pixels - BUTTONS;
    element.style.maxHeight = `${heightFor(element, room < LEAST_HEIGHT ? this.height : Math.min(this.height, room))}px`;
    scroller.style.maxHeight = "";
    const { foot, more } = this.data.words;
    this.foot.textContent = foot;
    if (scroller.scrollHeight > scroller.clientHeight) this.foot.textContent = more;
    const bottoms = [...scroller.querySelectorAll("tbody")].map((line) => line.offsetTop + line.offsetHeight);
    const last = bottoms.findLast((bottom) => bottom <= scroller.clientHeight);
    const bar = scroller.offsetHeight - scroller.clientHeight;
    if (last && last !== bottoms.at(-1)) scroller.style.maxHeight = `${last + bar}px`;
  }

  update({ selected, height, sort = this.sort, ...data }) {
    if (this.sent.isOvertaken(sort)) sort = this.sort;
    this.isStale ||= sort !== this.sort || JSON.stringify(data) !== JSON.stringify(this.data);
    Object.assign(this, { data, height, sort });
    if (this.field && this.field.tree === data.tree) return void (this.selected = selected); // not under the typing
    this.field = null;
    if (this.isStale || selected !== this.selected) this.show(selected);
    else this.size();
  }

  show(selected) {
    if (this.isStale) this.draw();
    this.size();
    this.select(selected);
  }

  draw() {
    const { sets, columns, leaves } = this.data;
    const focused = this.scroller.querySelector("tbody:has(.rename:focus)")?.dataset.node;
    const isFirst = (place) => place > 0 && (place - 1) % sets[0].columns === 0;
    this.heads = columns.map(({ name, title }, place) =>
      html(
        "th",
        { scope: "col", class: isFirst(place) && "first" },
        html("button", { title, "data-repeats": "", onclick: () => this.sortBy(place) }, name),
      ),
    );
    const groups = sets.map(({ name, columns }) => html("th", { colspan: columns, class: "first set" }, name));
    const figure = ({ text, title, below }) => html("td", { title }, text, below ? html("small", {}, below) : null);
    const line = (leaf) =>
      html(
        "tbody",
        { "data-node": leaf.node, onclick: () => this.choose(leaf.node), onpointerenter: () => this.point(leaf.path) },
        html("tr", {}, html("th", { colspan: columns.length }, this.segment(leaf))),
        html("tr", {}, ...leaf.cells.map(figure)),
      );
    this.lines = new Map(leaves.map((leaf) => [leaf, line(leaf)]));
    this.head = html("thead", {}, html("tr", {}, html("td"), ...groups), html("tr", {}, ...this.heads));
    this.scroller.replaceChildren((this.table = html("table", {}, this.head)));
    this.resizes.disconnect();
    this.resizes.observe(this.table);
    this.isStale = false;
    this.arrange();
    this.table.querySelector(`[data-node="${focused}"] .rename`)?.focus({ preventScroll: true });
  }

  segment(leaf) {
    const { rank, name, conditions, remark, hasRows } = leaf;
    const { naming } = this.data;
    const rule = html(
      "button",
      { class: "rule" },
      html("strong", {}, name),
      ...conditions.map((condition) => html("span", {}, condition)),
    );
    const rename = (event) => (event.stopPropagation(), this.edit(leaf, rule, event.currentTarget));
    return html(
      "div",
      { class: "segment" },
      html("b", {}, rank),
      html("div", {}, rule, html("div", { class: "aside" }, remark)),
      naming && hasRows ? html("button", { class: "rename", onclick: rename }, name ? naming.change : naming.add) : null,
    );
  }

  // Enter keeps the name, as leaving the field does, and Escape does not.
  edit({ node }, rule, opener) {
    const { tree, naming } = this.data;
    const [shown, before] = [rule.firstChild, rule.firstChild.textContent];
    const { label, maxLength } = naming;
    const field = html("input", { value: before, placeholder: label, "aria-label": label, maxlength: maxLength });
    field.onclick = (event) => event.stopPropagation();
    field.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      if (event.key === "Escape") field.value = before;
      event.preventDefault();
      opener.focus();
    };
    field.onblur = () => {
      if (this.field !== field) return;
      this.field = null;
      shown.textContent = field.value.trim();
      field.remove();
      if (shown.textContent !== before) this.parent.tell("named", { tree, node, name: shown.textContent });
      else if (this.isStale) setTimeout(() => this.field || this.show(this.selected));
    };
    rule.before((this.field = Object.assign(field, { tree })));
    field.focus();
    field.select();
  }

  // The highest first, and on a second click the lowest. `sort` is the column from 1, with a minus for the highest.
  sortBy(place) {
    this.sent.add((this.sort = this.sort === -(place + 1) ? place + 1 : -(place + 1)));
    this.parent.tell?.("sorted", this.sort);
    this.arrange();
    this.size();
    this.scroller.scrollTop = 0;
  }

  arrange() {
    const [column, sign] = [Math.abs(this.sort) - 1, Math.sign(this.sort)];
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

const mount = component(Leaves);

export default function (parts) {
  parts.parentElement.tell = parts.setTriggerValue; // a name has an event of its own, since a click may come with it
  mount(parts);
}
