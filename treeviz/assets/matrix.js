// A confusion matrix, each of whose cells can be chosen.
import { component, html } from "./kit.js";

export class Matrix {
  constructor(parent) {
    this.element = parent.appendChild(html("div", { class: "view matrix" }));
    this.element.onkeydown = (event) => this.press(event);
  }

  update({ rows, columns, words, cells, selected }) {
    const names = JSON.stringify([rows, columns, words]);
    if (names !== this.names) this.draw(rows, columns, words);
    this.names = names;
    this.fill(cells);
    this.select(selected);
  }

  draw(rows, columns, words) {
    const name = ({ name }, scope) => html("th", { scope, title: name }, html("span", {}, name));
    this.buttons = rows.map((_, row) =>
      columns.map((_, column) =>
        html("button", { class: row === column ? "right" : "wrong", onclick: () => this.choose([row, column]) }),
      ),
    );
    const side = html("th", { rowspan: rows.length, class: "side" }, html("div", {}, words.actual));
    const table = html(
      "table",
      {},
      html(
        "tr",
        {},
        html("td", { colspan: 2, rowspan: 2 }),
        html("th", { colspan: columns.length, class: "top" }, words.predicted),
      ),
      html("tr", {}, ...columns.map((column) => name(column, "col"))),
      ...rows.map((row, place) =>
        html(
          "tr",
          {},
          place ? null : side,
          name(row, "row"),
          ...this.buttons[place].map((each) => html("td", {}, each)),
        ),
      ),
    );
    this.element.replaceChildren(
      html("div", { class: "scroller" }, table),
      html("div", { class: "aside hint" }, words.hint),
    );
  }

  fill(cells) {
    cells.forEach((line, row) =>
      line.forEach(({ text, shade, isEmpty }, column) => {
        const button = this.buttons[row][column];
        button.textContent = text;
        button.style.setProperty("--shade", isEmpty ? 0 : 0.12 + 0.45 * shade);
        button.classList.toggle("empty", isEmpty);
      }),
    );
  }

  select([row, column]) {
    const chosen = this.buttons[row]?.[column];
    for (const button of this.buttons.flat())
      Object.assign(button, {
        ariaPressed: button === chosen,
        tabIndex: button === (chosen ?? this.buttons[0][0]) ? 0 : -1,
      });
  }

  choose(cell) {
    const isChosen = this.buttons[cell[0]][cell[1]].ariaPressed === "true";
    this.select(isChosen ? [] : cell);
    this.send({ cell: isChosen ? [] : cell });
  }

  press(event) {
    const [down, right] =
      { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key] ?? [];
    const row = this.buttons.findIndex((line) => line.includes(event.target));
    if (down === undefined || row < 0) return;
    this.buttons[row + down]?.[this.buttons[row].indexOf(event.target) + right]?.focus();
    event.preventDefault();
  }
}

export default component(Matrix);
