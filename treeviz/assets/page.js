// The page that a tree is sent as. With no server behind it, it keeps the selection and the folds itself.
import { Canvas } from "./canvas.js";
import { html } from "./kit.js";
import { Leaves } from "./leaves.js";

const byId = (id) => document.getElementById(id);
const {
  canvas: look,
  frame,
  styles,
  leaves: listing,
  nodes,
  fields,
  outcomes,
  words,
} = JSON.parse(byId("data").textContent);
look.drawings[0].svg = new XMLSerializer().serializeToString(byId("canvas").firstElementChild);
const shown = [...byId("canvas").querySelectorAll("g.node:not(.stub)")].map(({ id }) => Number(id.slice(1)));
const folded = new Set();
let [selected, lit] = [0, []];

function mounted(View, id, markup = "") {
  const root = byId(id).attachShadow({ mode: "open" });
  byId(id).replaceChildren();
  root.innerHTML = `<style>${styles[id]}</style>${markup}`;
  return new View(root);
}

const [canvas, leaves] = [mounted(Canvas, "canvas", frame), mounted(Leaves, "leaves")];

function wayTo(index) {
  const way = [index];
  while (way[0]) way.unshift(nodes[way[0]].parent);
  return way;
}

function show(remark, blended) {
  const focus = wayTo(selected).findLast((index) => shown.includes(index));
  const hidden = shown.filter((index) => wayTo(index).some((above) => above !== index && folded.has(above)));
  const notes = Object.fromEntries(
    [...folded].map((index) => [index, { text: nodes[index].folded, tone: "stressed" }]),
  );
  const onPicture = lit.filter((index) => shown.includes(index));
  const fold = folded.has(focus) ? { textContent: words.unfold, title: "" } : nodes[focus].split && look.tools.fold;
  canvas.update({
    ...look,
    focus,
    selectable: true,
    marks: { nodes: { selected: [focus], lit: onPicture, hidden, folded: [...folded] }, notes, focus },
    tools: { ...look.tools, fold },
  });
  leaves.update({ ...listing, selected, height: 640 });
  const { name, rule, answer, lines } = nodes[selected];
  byId("node").replaceChildren(
    ...(name ? [html("h2", {}, name)] : []),
    html("ul", {}, ...rule.map((line) => html("li", {}, line))),
    ...(remark ? [html("p", { class: "remark" }, remark)] : []),
    html("p", { class: "answer" }, blended ?? answer),
    ...lines.map((line) => html("p", {}, line)),
  );
}

function select(index, remark, blended) {
  selected = index;
  for (const above of wayTo(index).slice(0, -1)) folded.delete(above);
  show(remark, blended);
}

canvas.send = ({ do: action, node }) => {
  if (action === "fold" && !folded.delete(node)) folded.add(node);
  select(node);
};
leaves.send = ({ node }) => select(node);

const inputs = new Map(
  fields.map(({ feature, options, type }) => [
    feature,
    options
      ? html("select", {}, html("option"), ...options.map(([code, name]) => html("option", { value: code }, name)))
      : html("input", { type, step: "any" }),
  ]),
);
byId("fields").append(
  ...fields.map(({ feature, name }) => html("label", {}, html("span", {}, name), inputs.get(feature))),
);
byId("row").hidden = !fields.length;

// As the tree holds values: a category's position, a number, or seconds.
function valueOf(input) {
  if (input.value === "") return null;
  return /date|time/.test(input.type) ? input.valueAsNumber / 1000 : Number(input.value);
}

// Null if the split needs a value that is not given, and -1 if it has no branch for it.
function branchOf({ feature, missing, groups, hasRest, bounds }) {
  const value = valueOf(inputs.get(feature));
  if (value === null) return missing;
  if (!groups) return bounds.filter((bound) => value > bound).length;
  const named = groups.findIndex((codes) => codes.includes(value));
  return named < 0 && hasRest ? groups.length : named;
}

function bySurrogates(surrogates, shares) {
  const first = surrogates.find((each) => (branchOf(each) ?? -1) >= 0);
  return first ? branchOf(first) ^ first.isReversed : shares.indexOf(1);
}

// The nodes that the row passes, each with how much of it gets there and whether that part ends there.
function visits() {
  const found = [{ index: 0, part: 1 }];
  for (const visit of found) {
    const { split, children, shares, surrogates } = nodes[visit.index];
    const own = split ? branchOf(split) : -1;
    const branch = surrogates && (own ?? -1) < 0 ? bySurrogates(surrogates, shares) : own;
    const taken = children.map((_, place) => (branch === null ? shares[place] : Number(place === branch)));
    for (const [place, share] of taken.entries()) if (share) found.push({ index: children[place], part: visit.part * share });
    Object.assign(visit, { isEnd: branch === -1, divides: own === null });
  }
  return found;
}

function blend(ends) {
  const sums = nodes[0].values.map((_, k) => ends.reduce((sum, { index, part }) => sum + part * nodes[index].values[k], 0));
  const { classes, tolerance, around, decimals } = outcomes;
  if (classes) return classes[sums.findIndex((share) => share >= Math.max(...sums) * (1 - tolerance))];
  return around.join(sums[0].toLocaleString("en", { maximumFractionDigits: decimals }));
}

function walk() {
  const passed = visits();
  const { index, divides } = passed.find((visit) => visit.divides || visit.isEnd);
  const { split } = nodes[index];
  const wanted = divides && fields.find(({ feature }) => feature === split.feature);
  for (const [feature, input] of inputs) input.classList.toggle("wanted", feature === wanted?.feature);
  lit = passed.map((visit) => visit.index);
  if (wanted) select(index, wanted.wanted, blend(passed.filter(({ isEnd }) => isEnd)));
  else select(index, split && words.stops);
}

Object.assign(byId("row"), { oninput: walk, onsubmit: () => false, onreset: () => setTimeout(walk) });
show();
