// A column's categories, to be put in order.
import { component, html, Unanswered } from "./kit.js";

class Order {
  constructor(parent) {
    this.element = parent.appendChild(html("div", { class: "view" }));
    this.sent = new Unanswered();
  }

  update({ order, words }) {
    if (this.sent.isOvertaken(order)) return;
    Object.assign(this, { order, words });
    this.draw();
  }

  draw() {
    const arrow = (place, step, sign, title) =>
      html(
        "button",
        {
          title,
          "aria-label": `${title}: ${this.order[place]}`,
          "aria-disabled": String(this.order[place + step] === undefined),
          "data-repeats": "",
          onclick: () => this.move(place, step),
        },
        sign,
      );
    const line = (name, place) =>
      html(
        "li",
        {},
        html("span", {}, name),
        arrow(place, -1, "↑", this.words.earlier),
        arrow(place, 1, "↓", this.words.later),
      );
    const hadFocus = this.element.matches(":focus-within");
    this.element.replaceChildren(
      html("div", { class: "aside" }, this.words.hint),
      html("ol", {}, ...this.order.map(line)),
    );
    if (hadFocus) this.element.querySelectorAll("button")[this.pressed]?.focus();
  }

  // The focus follows the category, so that Enter takes it further.
  move(place, step) {
    if (this.order[place + step] === undefined) return;
    this.order = this.order.toSpliced(place, 1).toSpliced(place + step, 0, this.order[place]);
    this.pressed = 2 * (place + step) + (step > 0);
    this.draw();
    this.sent.add(this.order);
    this.send({ place, to: place + step, count: this.order.length });
  }
}

export default component(Order);
