// A node's rows beside the tree. Pointing at a row, a score, a term or a node shows what belongs to it.
import { drawBars } from "./bars.js";
import { Branches } from "./branches.js";
import { SpaceBelow, component, hear, heightFor, html, listen, svg, tell } from "./kit.js";
import { FAINT, LIT, Plane, STRESSED } from "./plane.js";
import { CURVES, Sweep, stroke } from "./sweep.js";
import { Table } from "./table.js";

const NO_BRANCH = -1;
const ALL_BARS = 4; // are shown whatever the space
const FEW_BARS = 6; // leave space for categories to move
// In pixels: the least space that is worth filling, and what is left for a button or a chart that follows.
const [LEAST_SPACE, BUTTON, SMALL_CHART, CHART] = [240, 46, 205, 300];
const TALL = 760; // holds both a plot and the chart

export class Rows {
  constructor(parent) {
    this.box = parent.querySelector(".view");
    this.bars = html("div", {
      class: "ranking",
      onpointerleave: (event) => event.pointerType === "touch" || this.showFeature(this.chosen),
    });
    this.plane = new Plane(() => this.sweep.draw(this.isChosenShown));
    this.table = new Table();
    this.sweep = new Sweep(
      this.plane,
      (cut) => this.fill(cut),
      (cut) => this.keep(cut),
    );
    this.branches = new Branches(
      (after) => this.fill(after ?? this.split),
      (after) => this.keep(after),
    );
    this.tip = html("div", { class: "tip", role: "status", hidden: true });
    this.hint = html("div", { class: "aside hint" });
    this.more = html("button", { class: "more", onclick: () => ((this.showsAll = !this.showsAll), this.size()) });
    this.stage = html(
      "div",
      { class: "picture", tabindex: 0, role: "group" },
      this.plane.element,
      this.table.element,
      this.hint,
      this.tip,
    );
    this.readout = html("div", { class: "readout" });
    this.scores = html("div", { class: "scores" });
    this.foot = html("div", { class: "foot" });
    this.box.append(this.bars, this.stage, this.readout, this.scores, this.foot);

    this.stage.onpointermove = this.stage.onpointerdown = (event) => this.point(this.dotUnder(event));
    this.stage.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
    this.stage.onblur = () => this.point(null);
    this.stage.onkeydown = (event) => this.press(event);
    for (const type of ["pointerover", "focusin"])
      listen(this.box, type, ({ target }) => this.count(target.closest?.("[data-counts]")?.dataset.counts));
    this.space = new SpaceBelow(this.box, () => this.size());
    hear(this.box, "layout", () => this.size());
    hear(this.box, "node", ({ tree, node }) => tree === this.data?.tree && this.lightNode(node));
  }

  update(given) {
    const { scene, control, ...others } = given;
    const data = { ...scene, ...control, ...others };
    const focused = this.box.getRootNode().activeElement;
    if (String(data.way) !== String(this.data?.way)) this.showsAll = false;
    this.isBare = !data.table && !data.uprights.length; // it shows no rows
    Object.assign(this, { data, chosen: data.feature, feature: undefined, counted: undefined });
    this.box.dataset.purpose = data.purpose;
    this.box.classList.toggle("has-bars", ["scores", "taught"].includes(data.purpose));
    this.box.classList.toggle("is-bare", this.isBare);
    this.box.classList.toggle("is-table", Boolean(data.table));
    this.box.classList.toggle("is-blind", data.isBlind);
    this.plane.element.hidden = !data.uprights.length;
    this.table.element.hidden = !data.table;
    this.stage.ariaLabel = data.words.plot;
    this.picture = data.table ? this.table : this.plane;
    if (data.table) this.table.update(data, data.purpose === "calculation");
    this.sweep.update(data.sweep, data.scores, data.words);
    this.drawRanking();
    const button = (title) => html("button", { onclick: () => this.send({ do: title, way: data.way }) }, title);
    this.hint.textContent = data.sweep ? data.words[data.canKeep ? "drag" : "tryOnly"] : "";
    this.foot.replaceChildren(
      html("span", { class: "aside" }, [data.moves && data.words.dragCategory, data.words.note].join(" ").trim()),
      ...data.buttons.map(button),
    );
    this.lightNode(null, false);
    this.showFeature(data.feature);
    this.size();
    this.point(null);
    // What had the keyboard's focus has been made anew.
    const { code, feature } = focused?.isConnected === false ? focused.dataset : {};
    this.box
      .querySelector(code ? `.chip[data-code="${code}"]` : `.score[data-feature="${feature}"]`)
      ?.focus({ preventScroll: true });
  }

  get height() {
    const { height, purpose } = this.data;
    const space = this.space.pixels;
    if (purpose === "cut" || purpose === "calculation") return height;
    if (space < LEAST_SPACE) return this.isBare ? height / 2 : height;
    if (purpose === "scores") return space - (this.isBare ? SMALL_CHART : space > TALL ? CHART : 0);
    return space - (purpose === "list" ? BUTTON : 0);
  }

  size() {
    if (!this.data) return;
    const { purpose, moves, buttons, bars, table, isChosen } = this.data;
    const presented = ["taught", "list", "asked"].includes(purpose) && heightFor(this.box);
    const height = presented || this.height;
    // Without the rows, the branches wait for a click on a bar, unless there is something to do with them.
    const isOpen = isChosen || buttons.length || (moves && bars?.bars.length <= FEW_BARS);
    this.box.style.setProperty("--height", `${height}px`);
    this.box.classList.toggle("is-presented", Boolean(presented));
    this.box.classList.toggle("is-closed", this.isBare && !isOpen);
    this.table.element.style.maxHeight = "";
    if (bars) this.fitBars(() => (table ? this.bars.offsetHeight > height / 2 : this.box.offsetHeight > height));
    if (table) this.table.trim();
    if (purpose === "calculation") {
      const left = this.space.pixels - this.box.offsetHeight;
      document.documentElement.style.setProperty("--below-rows", `${left < LEAST_SPACE ? innerHeight / 2 : left}px`);
    }
  }

  // So that no line is cut, the bars move closer, all but the first three give way to a button, and then the plot shrinks.
  fitBars(isTooTall) {
    const lines = [...this.bars.querySelectorAll(".score")];
    const spare = lines.slice(1).filter((line) => line.dataset.feature !== String(this.chosen));
    const hadFocus = this.more.matches(":focus");
    const hideDownTo = (kept) => {
      while (spare.length > kept && isTooTall()) [spare.pop().hidden, this.more.hidden] = [true, false];
    };
    for (const line of lines) line.hidden = false;
    Object.assign(this.more, { hidden: true, textContent: this.data.words.fewer });
    this.box.classList.remove("is-dense", "is-tight");
    this.box.classList.toggle("is-dense", isTooTall());
    if (lines.length > ALL_BARS) hideDownTo(2);
    this.box.classList.toggle("is-tight", isTooTall());
    const hidden = lines.filter((line) => line.hidden);
    if (this.showsAll) for (const line of hidden) line.hidden = false;
    else this.more.textContent = this.data.words.more.replace("#", hidden.length);
    if (hadFocus) this.more.focus({ preventScroll: true });
  }

  drawRanking() {
    const { bars, splits } = this.data;
    const handlers = ({ feature }) => {
      if (!(feature in splits)) return {};
      const show = () => this.isBare || this.showFeature(feature);
      const choose = () => {
        const closes = this.isBare && this.data.isChosen && feature === this.chosen;
        this.send({ do: "choose", feature: closes ? null : (this.chosen = feature), way: this.data.way });
      };
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), choose());
      const onblur = ({ target, relatedTarget }) =>
        target.isConnected && relatedTarget && !this.bars.contains(relatedTarget) && this.showFeature(this.chosen);
      return { role: "button", tabindex: 0, onpointerenter: show, onfocus: show, onclick: choose, onkeydown, onblur };
    };
    this.bars.hidden = !bars;
    this.bars.replaceChildren(...(bars ? [...drawBars(bars, handlers), this.more] : []));
  }

  get split() {
    return this.data.splits[this.feature];
  }

  get isChosenShown() {
    return this.feature === this.data.feature;
  }

  showFeature(feature) {
    if (feature === this.feature) return;
    this.feature = feature;
    for (const bar of this.bars.querySelectorAll(".score"))
      bar.classList.toggle("shown", bar.dataset.feature === String(feature));
    const { data, split } = this;
    const lines = split ? this.branches.draw(split, data, this.isChosenShown ? data.moves : null) : new Map();
    const hasFigures = Boolean(split) && data.purpose !== "calculation";
    const notes = split
      ? [...(split.more ?? []), split.missing].filter(Boolean).map((text) => html("div", { class: "aside" }, text))
      : [];
    this.readout.replaceChildren(...(data.table || !hasFigures ? [] : [...lines.values(), ...notes]));
    this.scores.replaceChildren(
      ...(hasFigures && data.purpose !== "list" ? data.scores.map((score) => this.scoreOf(score)) : []),
    );
    if (split) this.fill(split);
    this.hint.hidden = !this.isChosenShown;
    if (data.table) this.table.arrange(this.groups(lines), split && feature);
    else if (!this.isBare) this.plot();
  }

  scoreOf(score) {
    const key =
      score.colour && this.data.sweep
        ? svg("svg", { width: 18, height: 8 }, svg("line", { x2: 18, y1: 4, y2: 4, ...stroke(score) }))
        : null;
    return html("span", {}, key, `${score.title} `, html("b"));
  }

  fill(figures) {
    this.branches.fill(figures);
    // A line that wraps at some cuts must not shake the plot.
    this.readout.style.minHeight = this.sweep.isHeld ? `${this.readout.offsetHeight}px` : "";
    this.scores.querySelectorAll("b").forEach((value, k) => (value.textContent = figures.scores[k]));
  }

  groups(lines) {
    const { dots, words, purpose } = this.data;
    const heading = (text) => html("div", { class: "branch" }, html("b", {}, text));
    const groups = new Map([...lines].map(([branch, line]) => [branch, { heading: line, members: [] }]));
    const rest = {
      others: words.others,
      [NO_BRANCH]: this.split?.missing,
      here: words.here,
      elsewhere: words.elsewhere,
    };
    for (const [name, text] of Object.entries(rest))
      groups.set(name, { heading: heading(text), members: [], isOptional: true });
    dots.isInside.forEach((isInside, k) => {
      const branch = this.split?.dots[k];
      const name = !isInside
        ? "elsewhere"
        : !this.split
          ? "here"
          : branch === NO_BRANCH
            ? String(branch)
            : lines.has(branch)
              ? branch
              : "others";
      groups.get(name).members.push(k);
    });
    if (purpose === "calculation") groups.delete("elsewhere");
    return [...groups.values()].filter(({ members, isOptional }) => members.length || !isOptional);
  }

  plot() {
    const { axes, uprights, inks, dots, sweep, regions, words, isBlind } = this.data;
    const others = uprights.filter((each) => each !== this.feature);
    const upright = others.includes(this.data.upright) ? this.data.upright : others[0];
    const [x, y] = [axes[this.feature], axes[upright]];
    this.plane.show({
      x,
      y,
      inks,
      dotInks: dots.inks,
      lines: this.split?.lines,
      regions: regions[`${this.feature} ${upright}`],
      below: sweep && !isBlind ? CURVES : 0,
    });
    this.plane.name("x", x.title);
    const choose = (feature) => this.send({ do: "plot", feature, way: this.data.way });
    const choices = others.map((each) => [each, axes[each].title]);
    this.plane.name("y", y.title, { choices, value: upright, label: words.upright, choose });
    this.sweep.draw(this.isChosenShown);
  }

  keep({ at }) {
    if (this.data.canKeep) this.send({ do: "cut", feature: this.data.feature, at, way: this.data.way });
  }

  // The selected node's rows, or those of a node that is pointed at.
  lightNode(node, isDrawn = true) {
    const { isInside, ways, paths } = this.data.dots;
    const passes = paths.map(({ nodes }) => nodes.includes(node));
    const levelOf = (k) => ((node == null ? isInside[k] : passes[ways[k]]) ? LIT : FAINT);
    isDrawn || this.data.table ? this.picture.light(levelOf) : (this.plane.levelOf = levelOf);
  }

  // A term names the rows that it counts and, if it is a share, those that they are a share of.
  count(names) {
    if (names === this.counted || !this.data || !this.split?.dots) return;
    this.counted = names;
    if (!names) return this.lightNode(null);
    const { isInside, inks } = this.data.dots;
    const [counts, among = () => false] = names.split(" ").map((name) => {
      const [branch, label] = name.split(":");
      const takes =
        { all: () => true, known: (own) => own !== NO_BRANCH, missing: (own) => own === NO_BRANCH }[branch] ??
        ((own) => own === Number(branch));
      return (k) => isInside[k] && takes(this.split.dots[k]) && (!label || inks[k] === Number(label));
    });
    this.picture.light((k) => (counts(k) ? STRESSED : among(k) ? LIT : FAINT));
  }

  dotUnder(event) {
    if (this.sweep.isHeld) return null;
    if (!this.data.table) return this.plane.nearest(event, event.pointerType === "touch" ? 24 : 12);
    const dot = event.target.closest("[data-dot]")?.dataset.dot;
    return dot ? Number(dot) : null;
  }

  point(dot) {
    if (dot == null && this.pointed == null) return;
    const { dots, inks, words, table, tree } = this.data;
    const path = dot == null ? null : dots.paths[dots.ways[dot]];
    this.pointed = dot;
    table ? this.table.ring(dot) : this.plane.ring(this.plane.spots[dot]);
    this.tip.hidden = !path || Boolean(table);
    const actual = () => dots.targets?.[dot] ?? inks[dots.inks[dot]].name;
    if (path)
      this.tip.textContent = [
        words.row.replace("#", dots.numbers[dot]),
        words.actual.replace("#", actual),
        path.text,
      ].join(" · ");
    tell("path", { tree, nodes: path?.nodes ?? [] });
  }

  press(event) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.target !== this.stage) return;
    event.preventDefault();
    const { spots } = this.plane;
    const inside = () =>
      [...spots.keys()].filter((k) => spots[k] && this.data.dots.isInside[k]).sort((a, b) => spots[a][0] - spots[b][0]);
    const order = this.data.table ? this.table.order : inside();
    const place = order.indexOf(this.pointed);
    this.point(order.at(place < 0 ? Math.min(0, step) : (place + step) % order.length));
    if (this.data.table) this.table.rows[this.pointed]?.scrollIntoView({ block: "nearest" });
  }
}

export default component(Rows);
