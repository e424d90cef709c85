// A node's rows beside the tree. Pointing at a row, a score, a term or a node shows what belongs to it.
import { drawBars } from "./bars.js";
import { Branches } from "./branches.js";
import { component, hear, heightFor, html, listen, svg, tell } from "./kit.js";
import { FAINT, LIT, Plane, STRESSED } from "./plane.js";
import { CURVES, Sweep, stroke } from "./sweep.js";
import { Table } from "./table.js";

const NO_BRANCH = -1;

class Rows {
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
    this.stage = html(
      "div",
      { class: "picture", tabindex: 0, role: "group" },
      this.plane.element,
      this.table.element,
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
    hear(this.box, "layout", () => this.size());
    hear(this.box, "node", ({ tree, node }) => tree === this.data.tree && this.lightNode(node));
  }

  update({ scene, control, ...others }) {
    const data = { ...scene, ...control, ...others };
    const focused = this.box.getRootNode().activeElement;
    Object.assign(this, { data, chosen: data.feature, feature: undefined, counted: undefined });
    this.box.dataset.purpose = data.purpose;
    this.size();
    this.box.classList.toggle("is-table", Boolean(data.table));
    this.box.classList.toggle("has-sweep", Boolean(data.sweep));
    this.box.classList.toggle("is-blind", data.isBlind);
    this.plane.element.hidden = Boolean(data.table);
    this.table.element.hidden = !data.table;
    this.stage.ariaLabel = data.words.plot;
    this.picture = data.table ? this.table : this.plane;
    if (data.table) this.table.update(data, data.purpose === "calculation");
    this.sweep.update(data.sweep, data.scores, data.words);
    this.drawRanking();
    const button = (title) => html("button", { onclick: () => this.send({ do: title, way: data.way }) }, title);
    const hint = data.sweep ? data.words[data.canKeep ? "drag" : "tryOnly"] : data.moves && data.words.dragCategory;
    this.foot.replaceChildren(
      html("span", { class: "aside" }, [hint, data.words.note].filter(Boolean).join(" ")),
      ...data.buttons.map(button),
    );
    this.lightNode(null, false);
    this.showFeature(data.feature);
    this.point(null);
    // What had the keyboard's focus has been made anew.
    const { code, feature } = focused?.isConnected === false ? focused.dataset : {};
    this.box
      .querySelector(code ? `.chip[data-code="${code}"]` : `.score[data-feature="${feature}"]`)
      ?.focus({ preventScroll: true });
  }

  size() {
    const { height, purpose } = this.data;
    const presented = ["scores", "list", "asked"].includes(purpose) && heightFor(this.box);
    this.box.style.setProperty("--height", `${presented || height}px`);
    this.box.classList.toggle("is-presented", Boolean(presented));
  }

  drawRanking() {
    const { bars, splits } = this.data;
    const scrolled = this.bars.lastChild?.scrollTop;
    const handlers = ({ feature }) => {
      if (!(feature in splits)) return {};
      const show = () => this.showFeature(feature);
      const choose = () =>
        feature !== this.chosen && this.send({ do: "choose", feature: (this.chosen = feature), way: this.data.way });
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), choose());
      const onblur = ({ target, relatedTarget }) =>
        target.isConnected && relatedTarget && !this.bars.contains(relatedTarget) && this.showFeature(this.chosen);
      return { role: "button", tabindex: 0, onpointerenter: show, onfocus: show, onclick: choose, onkeydown, onblur };
    };
    this.bars.hidden = !bars;
    this.bars.replaceChildren(...(bars ? drawBars(bars, handlers) : []));
    if (bars) this.bars.lastChild.scrollTop = scrolled;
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
    data.table ? this.table.arrange(this.groups(lines), split && feature) : this.plot();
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
    const { axes, uprights, inks, dots, sweep, words, isBlind } = this.data;
    const others = uprights.filter((each) => each !== this.feature);
    const upright = others.includes(this.upright) ? this.upright : others[0];
    const [x, y] = [axes[this.feature], axes[upright]];
    this.plane.show({
      x,
      y,
      inks,
      dotInks: dots.inks,
      lines: this.split?.lines,
      below: sweep && !isBlind ? CURVES : 0,
    });
    this.plane.name("x", x.title);
    const choose = (chosen) => ((this.upright = chosen), this.plot());
    this.plane.name("y", y.title, {
      choices: others.map((each) => [each, axes[each].title]),
      value: upright,
      label: words.upright,
      choose,
    });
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
    if (names === this.counted || !this.split?.dots) return;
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
