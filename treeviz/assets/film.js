// A tree's growth, beside the canvas: what happens, the features' bars, the regions, and the book's lines at work.
import { drawBars } from "./bars.js";
import { SpaceBelow, component, hear, heightFor, html, isCalm, lastTold, tell } from "./kit.js";
import { FAINT, LIT, Plane, withAxis } from "./plane.js";
import { Reel } from "./reel.js";

const [LEAST_SPACE, SPACE_FOR_BOTH] = [300, 480]; // pixels
const LINE = 16; // of the listing

class Film {
  constructor(parent) {
    this.box = parent.querySelector(".view");
    this.reel = new Reel(this);
    this.caption = html("div", { class: "caption", role: "status" });
    this.bars = html("div", { class: "ranking" });
    this.plane = new Plane();
    this.note = html("div", { class: "aside note" });
    this.listing = html("div", { class: "listing", tabindex: 0, role: "group" });
    this.box.append(this.reel.element, this.caption, this.bars, this.plane.element, this.note, this.listing);
    this.space = new SpaceBelow(this.box, () => this.size());
    hear(this.box, "layout", () => this.size());
  }

  update(data) {
    const isSame = (key) => JSON.stringify(data[key]) === JSON.stringify(this.data?.[key]);
    if (!isSame("listing"))
      this.listing.replaceChildren(
        ...data.listing.map((line) => html("code", { style: `--indent: ${line.search(/\S/)}` }, line.trim())),
      );
    if (!isSame("bars")) this.barsOf = undefined;
    // The plane knows by this array that its dots are the same ones.
    this.dotInks = isSame("dots") ? this.dotInks : data.dots.inks;
    this.axes = isSame("axes") ? this.axes : data.axes;
    this.data = data;
    this.box.classList.toggle("is-asking", Boolean(data.question));
    this.size();
    const mostBars = Math.max(2, ...Object.values(data.bars).map(({ bars }) => bars.length));
    this.bars.style.minHeight = `${17 + 19 * mostBars}px`;
    this.listing.ariaLabel = data.words.listing;
    this.reel.update(data.reel);
    if (!data.press || data.press === lastTold("played")) return;
    tell("played", data.press);
    this.reel.pause();
    this.reel.play();
  }

  size() {
    const [presented, space] = [heightFor(this.box), this.space.pixels];
    const height = presented ?? (space < LEAST_SPACE ? Math.max(SPACE_FOR_BOTH, this.data.height) : space);
    this.box.style.height = this.data.question ? "" : `${height}px`;
    const one = this.data.hasNumbers ? "regions" : "listing";
    this.box.dataset.only = !this.data.listing.length ? "regions" : presented || height < SPACE_FOR_BOTH ? one : "";
  }

  show(index) {
    const { frames, words, regions } = this.data;
    const frame = frames[index];
    this.caption.textContent = this.caption.title = ((frame.beat === "score" && this.data.question) || frame).text;
    this.box.dataset.beat = frame.beat;
    this.showBars(frame);
    this.showRegions(frame);
    [...this.listing.children].forEach((line, number) => line.classList.toggle("lit", frame.lines.includes(number)));
    const [first, last] = [0, -1].map((place) => this.listing.children[frame.lines.at(place)]);
    const middle = first && (first.offsetTop + last.offsetTop + last.offsetHeight) / 2;
    const top = LINE * Math.round((middle - this.listing.clientHeight / 2) / LINE);
    if (first) this.listing.scrollTo({ top, behavior: isCalm() ? "instant" : "smooth" });
    const isPale = frame.regions.some((number) => regions[number].isPale);
    this.note.textContent = this.note.title = !first ? words.noLine : isPale ? words.pale : words.sample;
  }

  // In the table's order, so that their place does not give the winner away.
  showBars({ beat, subject }) {
    const { bars, summaries } = this.data;
    const own = ["start", "stop"].includes(beat) ? null : bars[subject];
    if (own && subject === this.barsOf) return;
    this.barsOf = own ? subject : undefined;
    const inOrder = own && { ...own, bars: own.bars.toSorted((a, b) => a.feature - b.feature) };
    this.bars.replaceChildren(...(own ? drawBars(inOrder) : [html("div", { class: "summary" }, summaries[subject])]));
  }

  showRegions(frame) {
    const { inks, dots, regions, choices, chosen, words } = this.data;
    const [x, y] = frame.axes.map((feature) => this.axes[feature]);
    const passes = dots.paths.map((nodes) => frame.isEnd || nodes.includes(frame.subject));
    this.plane.levelOf = (k) => (passes[dots.ways[k]] ? LIT : FAINT);
    this.plane.show({ x, y, inks, dotInks: this.dotInks, regions: frame.regions.map((number) => regions[number]) });
    ["x", "y"].forEach((side, place) => {
      const choose = (feature) => this.send({ axes: withAxis(chosen, place, feature) });
      const isOffered = place < chosen.length && choices.some(([feature]) => feature === frame.axes[place]);
      const offer = { choices, value: frame.axes[place], label: words[side], choose };
      this.plane.name(side, [x, y][place].title, isOffered ? offer : {});
    });
  }
}

export default component(Film);
