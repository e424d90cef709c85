// A split's branches, a line each, with the categories that can be moved between them.
import { TAP_SLOP, follow, html } from "./kit.js";

export class Branches {
  // `onPreview` is told the figures that a move would give, or null, and `onKeep` those of a move that is made.
  constructor(onPreview, onKeep) {
    Object.assign(this, { onPreview, onKeep });
  }

  // Returns the lines by branch.
  draw({ branches }, { counted, words }, moves) {
    const line = ({ branch }) => {
      const chips = moves?.filter((move) => move.branch === branch).map((move) => this.chip(move, words.move));
      const counts = counted.map(({ name, colour, glyph }) =>
        html("span", { title: name }, html("i", { style: `color: ${colour}` }, glyph), html("output")),
      );
      const answer = chips ? html("span", { class: "chips" }, ...chips) : html("b", { class: "answer" });
      return html(
        "div",
        { class: "branch", "data-branch": branch },
        answer,
        html("span", { class: "counts" }, ...counts),
        html("span", { class: "figures" }),
      );
    };
    this.lines = new Map(branches.map((each) => [each.branch, line(each)]));
    return this.lines;
  }

  fill({ branches }) {
    for (const { branch, label, counts, text } of branches) {
      const line = this.lines.get(branch);
      if (!line) continue;
      Object.assign(line.querySelector(".answer") ?? {}, { textContent: label, title: label });
      line.querySelectorAll("output").forEach((output, k) => (output.textContent = counts[k]));
      line.querySelector(".figures").textContent = text;
    }
  }

  chip(move, title) {
    const chip = html("button", { class: "chip", title, disabled: !move.after, "data-code": move.code }, move.name);
    const other = () => this.lines.get(1 - move.branch);
    const make = () => {
      other().querySelector(".chips").append(chip);
      chip.focus({ preventScroll: true });
      // The figures of any further move are not known until the server has answered.
      for (const line of this.lines.values()) line.classList.add("waiting");
      this.onPreview(move.after);
      this.onKeep(move.after);
    };
    const isWaiting = () => other().classList.contains("waiting");
    let isDragged;
    chip.onclick = (event) => isWaiting() || (isDragged && event.detail) || make();
    chip.onpointerdown = (press) => {
      if (!move.after || isWaiting() || press.button) return;
      let isOver = (isDragged = false);
      const carry = ({ clientX, clientY }) => {
        const [right, down] = [clientX - press.clientX, clientY - press.clientY];
        isDragged ||= Math.hypot(right, down) > TAP_SLOP;
        chip.style.translate = `${right}px ${down}px`;
        const { top, bottom } = (other().closest(".group") ?? other()).getBoundingClientRect();
        isOver = move.branch ? clientY < bottom : clientY > top;
        other().classList.toggle("target", isOver);
        this.onPreview(isOver ? move.after : null);
      };
      follow(press, carry, (isCancelled) => {
        chip.style.translate = "";
        other().classList.remove("target");
        isDragged && isOver && !isCancelled ? make() : this.onPreview(null);
      });
    };
    return chip;
  }
}
