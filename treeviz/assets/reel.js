// Plays frames that are all in the browser already. It tells the canvas each frame, and the server each step.
import { clamp, hear, html, lastTold, tell } from "./kit.js";

const SEND_MS = 250; // between two steps that are sent while the slider moves
const PATIENCE_MS = 3000;

export class Reel {
  constructor(onFrame, send) {
    Object.assign(this, { onFrame, send });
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
    hear(this.element, "turn", (turn) => {
      const before = this.index;
      this.turnTo(before + turn.by);
      turn.isTaken = this.index !== before;
    });
  }

  get last() {
    return this.data.frames.length - 1;
  }

  get step() {
    return this.data.frames[this.index].step;
  }

  update(data) {
    const [isOther, before] = [data.id !== this.data?.id || data.frames.length !== this.last + 1, this.serverStep];
    this.data = data;
    this.serverStep = data.frames[data.at].step;
    this.slider.max = this.last;
    this.slider.ariaLabel = data.words.slider;
    for (const name of ["back", "forward", "end"])
      this.buttons[name].title = this.buttons[name].ariaLabel = data.words[name];
    // The server's step counts unless it only echoes one that this has since left behind.
    const isTold =
      isOther || (this.serverStep !== before && this.serverStep !== this.step && Date.now() > this.busyUntil);
    if (isTold || this.serverStep === this.step) this.busyUntil = 0;
    if (isTold) {
      this.index = data.at;
      this.sentStep = this.serverStep;
      this.pause();
    }
    this.show(false);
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
    this.onFrame(this.index);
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
    if (this.step === this.sentStep) return;
    this.busyUntil = Date.now() + PATIENCE_MS;
    if (this.resting || !this.element.isConnected) return;
    this.send({ reel: this.data.id, step: (this.sentStep = this.step) });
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
