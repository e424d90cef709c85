// Plays frames that are all in the browser already. It tells each one to its view, the canvas and the server.
import { clamp, hear, html, lastTold, listen, tell } from "./kit.js";

const SEND_MS = 250; // between two frames that are sent while the slider moves

export class Reel {
  constructor(view) {
    this.view = view;
    const button = (text, onclick) => html("button", { "data-repeats": "", onclick }, text);
    this.buttons = {
      back: button("‹", () => this.turnTo(this.index - 1)),
      play: html("button", { class: "play", onclick: () => (this.timer ? this.pause() : this.play()) }),
      forward: button("›", () => this.turnTo(this.index + 1)),
      end: button("»", () => this.turnTo(Infinity)),
    };
    this.slider = html("input", { type: "range", min: 0, oninput: () => this.turnTo(Number(this.slider.value)) });
    this.label = html("output");
    this.element = html("div", { class: "reel" }, ...Object.values(this.buttons), this.slider, this.label);
    listen(this.element, "popstate", () => (this.followServer(), this.show(false))); // or playing would undo Back
    hear(this.element, "turn", (turn) => {
      const before = this.index;
      this.turnTo(before + turn.by);
      turn.isTaken = this.index !== before;
    });
  }

  get last() {
    return this.data.frames.length - 1;
  }

  update(data) {
    const isOther = data.id !== this.data?.id || data.frames.length !== this.last + 1;
    this.data = data;
    this.slider.max = this.last;
    this.slider.ariaLabel = data.words.slider;
    for (const name of ["back", "forward", "end"])
      this.buttons[name].title = this.buttons[name].ariaLabel = data.words[name];
    if (data.answered === this.awaited) this.awaited = null;
    const isAhead = this.awaited || this.index !== this.sent;
    if (isOther || (!isAhead && data.at !== this.index)) this.followServer();
    this.show(false);
  }

  followServer() {
    this.index = this.sent = this.data.at;
    this.awaited = null;
    this.pause();
  }

  show(isNext) {
    const { label } = this.data.frames[this.index];
    this.slider.value = this.index;
    this.slider.ariaValueText = this.label.textContent = label;
    // Not `disabled`, which would drop the keyboard's focus.
    this.buttons.back.ariaDisabled = !this.index;
    this.buttons.forward.ariaDisabled = this.buttons.end.ariaDisabled = this.index === this.last;
    this.buttons.play.disabled = !this.last;
    this.buttons.play.textContent = this.timer ? this.data.words.pause : this.data.words.play;
    this.view.show?.(this.index);
    const [told, frame] = [lastTold("frame"), { reel: this.data.id, index: this.index, isNext }];
    if (told?.reel !== frame.reel || told.index !== frame.index) tell("frame", frame);
  }

  go(index) {
    const before = this.index;
    this.index = clamp(index, 0, this.last);
    if (this.index === before) return;
    this.show(this.index === before + 1);
    this.report();
  }

  report() {
    if (this.index === this.sent || this.resting || !this.element.isConnected) return;
    [this.sent, this.awaited] = [this.index, Date.now()];
    this.view.send({ reel: this.data.id, index: this.sent, serial: this.awaited, arrivals: this.data.arrivals });
    this.resting = setTimeout(() => ((this.resting = null), this.report()), SEND_MS);
  }

  turnTo(index) {
    this.pause();
    this.go(index);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.buttons.play.textContent = this.data.words.play;
  }

  play() {
    const show = (index) => {
      if (!this.element.isConnected) return;
      this.timer = index < this.last ? setTimeout(() => show(index + 1), 1000 * this.data.frames[index].seconds) : null;
      this.go(index);
    };
    show(this.index < this.last ? this.index + 1 : 0);
  }
}
