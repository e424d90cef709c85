// One row's sum, a tree a line. Each line opens its tree at the row's leaf.
import { component, hear, heightFor, html } from "./kit.js";

const percent = (place) => `${place / 10}%`;

class Terms {
  constructor(parent) {
    this.list = html("div", { class: "terms" });
    this.box = parent.querySelector(".view");
    this.box.append(this.list);
    hear(this.box, "layout", () => this.size());
    new ResizeObserver(() => requestAnimationFrame(() => this.size())).observe(this.list);
    this.list.onkeydown = (event) => {
      const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
      if (!event.target[next]?.matches("button")) return;
      event.preventDefault();
      event.target[next].focus();
    };
  }

  update({ header, lines, hint, height }) {
    this.height = height;
    const cells = (texts) => texts.map((text) => html("span", {}, text));
    const line = ({ number, leaf, cells: texts, span, colour }, place) => {
      const [low, high] = span.toSorted((a, b) => a - b);
      const style = `left: ${percent(low)}; width: ${percent(high - low)}; background: ${colour}`;
      const open = () => this.send({ step: number, node: leaf });
      const bar = html("span", { class: "track", title: hint }, html("i", { style }));
      return html("button", { tabindex: place ? -1 : 0, onclick: open }, ...cells([number, ...texts]), bar);
    };
    this.list.replaceChildren(html("div", { class: "head" }, ...cells([...header, hint])), ...lines.map(line));
    this.size();
  }

  // The box ends above the first line that it would cut.
  size() {
    const { top } = this.list.getBoundingClientRect();
    const room = heightFor(this.box, this.height);
    const cut = [...this.list.children].slice(2).find((line) => line.getBoundingClientRect().bottom - top > room);
    this.box.style.maxHeight = `${cut ? cut.getBoundingClientRect().top - top : room}px`;
  }
}

export default component(Terms);
