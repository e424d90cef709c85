// Rows as a table, in groups. A row slides to its new place when the groups change.
import { html, isCalm } from "./kit.js";

const MOST_SLIDING = 40;

export class Table {
  constructor() {
    this.element = html("div", { class: "table", tabindex: 0 });
  }

  // If it `isBrief`, a row is only its number, as the books list them.
  update({ table, dots, inks }, isBrief) {
    this.columns = isBrief ? [] : table.columns;
    const cell = ({ feature }, text) => html("span", { "data-feature": feature, title: text }, text);
    this.head = isBrief
      ? null
      : html(
          "div",
          { class: "row head" },
          html("span", {}, "#"),
          ...this.columns.map((column) => cell(column, column.name)),
        );
    this.rows = dots.numbers.map((number, k) => {
      const { colour, glyph } = inks[dots.inks[k]];
      const first = html("span", {}, html("i", { style: `color: ${colour}` }, glyph), number);
      return html(
        "div",
        { class: "row", "data-dot": k },
        first,
        ...this.columns.map((column) => cell(column, column.cells[k])),
      );
    });
    this.element.classList.toggle("brief", isBrief);
    this.element.style.setProperty("--columns", this.columns.length);
    this.element.replaceChildren();
  }

  // Each group has a heading and some dots.
  arrange(groups, feature) {
    const slides = this.rows.length <= MOST_SLIDING && this.rows[0]?.isConnected && !isCalm();
    const before = slides ? this.rows.map((row) => row.getBoundingClientRect().top) : [];
    const group = ({ heading, members }) =>
      html("div", { class: "group" }, heading, ...members.map((k) => this.rows[k]));
    this.element.replaceChildren(html("div", { class: "sheet" }, this.head, ...groups.map(group)));
    for (const cell of this.element.querySelectorAll("[data-feature]"))
      cell.classList.toggle("asked", cell.dataset.feature === String(feature));
    for (const motion of slides ? this.rows.flatMap((row) => row.getAnimations()) : []) motion.cancel();
    const shifts = before.map((top, k) => top - this.rows[k].getBoundingClientRect().top);
    shifts.forEach(
      (shift, k) =>
        shift && this.rows[k].animate({ translate: [`0 ${shift}px`, "0 0"] }, { duration: 250, easing: "ease-out" }),
    );
    const asked = this.head?.querySelector(".asked");
    if (asked) {
      const least = asked.offsetLeft + asked.offsetWidth - this.element.clientWidth;
      this.element.scrollLeft = ([...this.head.children].find((cell) => cell.offsetLeft >= least) ?? asked).offsetLeft;
    }
    this.order = groups.flatMap(({ members }) => members);
  }

  // A table that scrolls ends under a whole line.
  trim() {
    const { style, clientHeight, scrollHeight, offsetHeight, scrollTop } = this.element;
    if (scrollHeight <= clientHeight) return;
    const lines = [...this.element.querySelectorAll(".row, .branch")];
    const end = Math.max(...lines.map((line) => line.offsetTop + line.offsetHeight).filter((at) => at <= clientHeight));
    if (!scrollTop) style.maxHeight = `${end + offsetHeight - clientHeight}px`;
  }

  light(levelOf) {
    this.rows.forEach((row, k) => (row.dataset.level = levelOf(k)));
  }

  ring(dot) {
    this.element.querySelector(".pointed")?.classList.remove("pointed");
    this.rows[dot]?.classList.add("pointed");
  }
}
