// A table's columns, each with a small picture of its values. A click opens one beside the table, and those that are
// ticked are ignored or used together.
import { component, html } from "./kit.js";

class Columns {
  constructor(parent) {
    this.element = parent.appendChild(html("div", { class: "view" }));
    this.scroller = html("div", { class: "scroller" });
  }

  update({ columns, titles, legend, words, height, selected }) {
    const hadFocus = this.scroller.querySelector(".name:focus");
    const ticked = new Set(this.ticked?.map(({ column }) => column));
    this.element.style.setProperty("--height", `${height}px`);
    this.boxes = new Map();
    const tick = (column) => {
      const box = html("input", { type: "checkbox", "aria-label": column.column, checked: ticked.has(column.column) });
      box.onclick = (event) => this.tick(box, event.shiftKey);
      this.boxes.set(box, column);
      return box;
    };
    const bar = ({ title, parts }) =>
      html(
        "span",
        { title },
        ...parts.map(([size, colour]) => html("i", { style: `--size: ${size}; background: ${colour}` })),
      );
    const line = (column) => {
      const [name, ...others] = column.cells.map(({ text }) => html("td", { title: text }, text));
      const label = words.open.replace("#", () => column.column);
      name.replaceChildren(
        html("button", { class: "name", "aria-label": label, "aria-current": column.column === selected }, name.title),
        column.original ? html("small", {}, column.original) : "",
      );
      const onclick = ({ target }) => target.matches("input") || this.send({ do: "select", columns: [column.column] });
      const { warning } = column.words;
      return html(
        "tbody",
        { class: column.state, onclick },
        html(
          "tr",
          {},
          html("td", {}, column.state === "fixed" ? null : tick(column)),
          name,
          html("td", {}, html("div", { class: "spread" }, ...column.bars.map(bar))),
          ...others,
        ),
        warning ? html("tr", { class: "warning" }, html("td"), html("td", { colspan: 6 }, warning)) : null,
      );
    };
    this.all = html("input", { type: "checkbox", "aria-label": words.all, title: words.all });
    this.all.onclick = () => this.set([...this.boxes.keys()], this.all.checked);
    const [first, ...others] = titles.map(({ name }) => html("th", {}, name));
    const head = html("tr", {}, html("th", {}, this.all), first, html("th", {}, words.spread), ...others);
    this.buttons = { used: this.button("ignore", "used", words), ignored: this.button("use", "ignored", words) };
    this.hint = html("span", { class: "aside" }, words.hint);
    const key = legend.map(({ colour, name }) =>
      html("span", {}, html("i", { style: `color: ${colour}` }, "■ "), name),
    );
    const top = this.scroller.scrollTop;
    this.scroller.replaceChildren(html("table", {}, html("thead", {}, head), ...columns.map(line)));
    this.element.replaceChildren(
      html(
        "div",
        { class: "tools" },
        ...Object.values(this.buttons),
        this.hint,
        html("span", { class: "key" }, ...key),
      ),
      this.scroller,
    );
    this.scroller.scrollTop = top;
    if (hadFocus) this.scroller.querySelector("[aria-current]")?.focus({ preventScroll: true });
    this.set([], false);
  }

  button(action, state, words) {
    const onclick = () => {
      this.send({
        do: action,
        columns: this.ticked.filter((each) => each.state === state).map(({ column }) => column),
      });
      this.set([...this.boxes.keys()], false);
    };
    return html("button", { onclick }, words[action]);
  }

  tick(box, isRange) {
    const boxes = [...this.boxes.keys()];
    const ends = [box, isRange && boxes.includes(this.last) ? this.last : box].map((each) => boxes.indexOf(each));
    this.last = box;
    this.set(boxes.slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
  }

  set(boxes, isTicked) {
    for (const box of boxes) box.checked = isTicked;
    this.ticked = [...this.boxes].filter(([box]) => box.checked).map(([, column]) => column);
    for (const [state, button] of Object.entries(this.buttons))
      button.hidden = !this.ticked.some((each) => each.state === state);
    this.all.checked = this.ticked.length === this.boxes.size;
    this.hint.hidden = this.ticked.length > 0;
  }
}

export default component(Columns);
