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
  words,
  linePitch,
} = JSON.parse(byId("data").textContent);
const picture = byId("canvas").firstElementChild;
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

// In a list, the lines below a fold move up into its place.
function drawn(hidden) {
  const copy = picture.cloneNode(true);
  let gap = 0;
  const closeUp = (index, parentGap) => {
    const own = gap;
    if (hidden.includes(index)) gap += linePitch;
    for (const part of copy.querySelectorAll(`#n${index}, #e${index}`))
      part.setAttribute("transform", `translate(0 ${-own})`);
    const edge = copy.querySelector(`#e${index} path`);
    const shortened = (_, x, y) => `M${x},${Number(y) + own - parentGap}`;
    edge?.setAttribute("d", edge.getAttribute("d").replace(/^M(.+?),([^C]+)/, shortened));
    for (const child of nodes[index].children) closeUp(child, own);
  };
  if (linePitch) closeUp(0, 0);
  return new XMLSerializer().serializeToString(copy);
}

function show(remark) {
  const focus = wayTo(selected).findLast((index) => shown.includes(index));
  const hidden = shown.filter((index) => wayTo(index).some((above) => above !== index && folded.has(above)));
  const notes = Object.fromEntries(
    [...folded].map((index) => [index, { text: nodes[index].folded, tone: "stressed" }]),
  );
  const onPicture = lit.filter((index) => shown.includes(index));
  const fold = folded.has(focus) ? { textContent: words.unfold, title: "" } : nodes[focus].split && look.tools.fold;
  canvas.update({
    ...look,
    svg: drawn(hidden),
    focus,
    selectable: true,
    marks: { nodes: { selected: [focus], lit: onPicture, hidden, folded: [...folded] }, notes, focus },
    tools: { ...look.tools, fold },
  });
  leaves.update({ ...listing, selected, height: 640 });
  const { rule, answer, lines } = nodes[selected];
  byId("node").replaceChildren(
    html("h2", {}, rule),
    ...(remark ? [html("p", { class: "remark" }, remark)] : []),
    html("p", { class: "answer" }, answer),
    ...lines.map((line) => html("p", {}, line)),
  );
}

function select(index, remark) {
  selected = index;
  for (const above of wayTo(index).slice(0, -1)) folded.delete(above);
  show(remark);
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
  return input.type.startsWith("date") ? input.valueAsNumber / 1000 : Number(input.value);
}

// Null if the split needs a value that is not given, and -1 if it has no branch for it.
function branchOf({ feature, missing, groups, hasRest, bound }) {
  const value = valueOf(inputs.get(feature));
  if (value === null) return missing;
  if (!groups) return Number(bound !== null && value > bound);
  const named = groups.findIndex((codes) => codes.includes(value));
  return named < 0 && hasRest ? groups.length : named;
}

function walk() {
  let [index, branch] = [0, null];
  while (nodes[index].split && ((branch = branchOf(nodes[index].split)) ?? -1) >= 0)
    index = nodes[index].children[branch];
  const { split } = nodes[index];
  const wanted = split && branch === null && fields.find(({ feature }) => feature === split.feature);
  for (const [feature, input] of inputs) input.classList.toggle("wanted", feature === wanted?.feature);
  lit = wayTo(index);
  select(index, wanted ? wanted.wanted : split && words.stops);
}

Object.assign(byId("row"), { oninput: walk, onsubmit: () => false, onreset: () => setTimeout(walk) });
show();
