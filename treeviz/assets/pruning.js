// The slider through a pruning and, for cost-complexity, the sequence of trees below it.
import { component, html } from "./kit.js";
import { Reel } from "./reel.js";

class Pruning {
  constructor(parent) {
    this.reel = new Reel(this);
    this.sequence = html("div", { class: "sequence" });
    parent.querySelector(".view").append(this.reel.element, this.sequence);
  }

  update({ reel, sequence }) {
    const listed = JSON.stringify(sequence);
    const stop = ({ name, text, label }, index) =>
      html(
        "button",
        { tabindex: -1, onclick: () => this.reel.turnTo(index) },
        html("b", {}, name),
        html("span", {}, text),
        html("span", {}, label),
      );
    if (listed !== this.listed) this.sequence.replaceChildren(...sequence.map(stop));
    this.listed = listed;
    this.sequence.hidden = !sequence.length;
    this.reel.update(reel);
  }

  show(index) {
    [...this.sequence.children].forEach((stop, k) => (stop.ariaPressed = k === index));
    const own = this.sequence.children[index];
    if (own) this.sequence.scrollLeft = own.offsetLeft + (own.offsetWidth - this.sequence.clientWidth) / 2;
  }
}

export default component(Pruning);
