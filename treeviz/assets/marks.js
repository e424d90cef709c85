// What is added to a tree's picture: marks on nodes, notes, a row's path, and dots that run down the branches.
import { animate, svg } from "./kit.js";
import { outline } from "./shapes.js";

// A node's id starts with n, those of the edge and the band into it with e and b, and those of its stub with s and t.
const PARTS = {
  selected: "n",
  lit: "neb",
  difference: "n",
  muted: "neb",
  gone: "nebst",
  pending: "n",
  hidden: "nebst",
  folded: "n",
};
const RUN_MS = 600;
const SPREAD = 0.45; // of that time, over which the dots set off

const partsOf = (picture, nodes, kinds) =>
  nodes.flatMap((index) => [...kinds].map((kind) => picture.getElementById(kind + index))).filter(Boolean);

// There a node's count stands after its title, not below it.
const isInList = (node) => {
  const [title, count] = [".title", ".count"].map((part) => node.querySelector(part)?.getAttribute("x"));
  return count - title > 1;
};

// In place of the question: the prediction with its target's name if there is room, and else alone.
function writeAnswer(node, { whole, short, colour }) {
  node.style.setProperty("--predicted", colour);
  const titles = [...node.querySelectorAll(".title")];
  const mean = (name) => titles.reduce((sum, title) => sum + Number(title.getAttribute(name)), 0) / titles.length;
  const place = { x: mean("x"), y: mean("y"), "font-size": mean("font-size") };
  const words = node.appendChild(svg("text", { ...place, class: "added answer" }, whole));
  const { x, width } = node.querySelector(".outline").getBBox();
  const room = (isInList(node) ? 2 * (place.x - x) : width) - place["font-size"];
  if (words.getBBox().width > room) words.textContent = short;
  if (words.getBBox().width <= room) return;
  words.setAttribute("textLength", room);
  words.setAttribute("lengthAdjust", "spacingAndGlyphs");
}

// In place of the node's count or, if it shows none, just below it.
function writeNote(node, { text, tone }) {
  const [box, count] = [node.querySelector(".outline").getBBox(), node.querySelector(".count")];
  const size = count ? Number(count.getAttribute("font-size")) : 12;
  const y = count ? Number(count.getAttribute("y")) : box.y + box.height + size - 3;
  const words = svg("text", { y, "font-size": size }, text);
  const note = node.appendChild(svg("g", { class: `added note ${tone}` }, words));
  const width = words.getBBox().width + size;
  const x = isInList(node) ? count.getBBox().x - size / 2 : box.x + (box.width - width) / 2;
  words.setAttribute("x", x + size / 2);
  note.prepend(svg("rect", { x, y: y - 0.95 * size, width, height: 1.28 * size, rx: size / 3 }));
  count?.classList.add("noted");
}

export function mark(picture, { nodes, notes }, answers) {
  for (const part of picture.querySelectorAll("[data-kind]")) part.setAttribute("class", part.dataset.kind);
  for (const added of picture.querySelectorAll(".added")) added.remove();
  for (const line of picture.querySelectorAll(".noted")) line.classList.remove("noted");
  for (const [name, own] of Object.entries(nodes))
    for (const part of partsOf(picture, own, PARTS[name])) part.classList.add(name);
  for (const stub of partsOf(picture, [...(nodes.pending ?? []), ...(nodes.folded ?? [])], "st"))
    stub.classList.add("hidden");
  for (const node of partsOf(picture, nodes.difference ?? [], "n")) {
    const { x, y, width } = node.querySelector(".outline").getBBox();
    const corner = isInList(node) ? { x: x + width + 4, y: y + 16 } : { x: x - 5, y: y + 9 };
    node.append(svg("text", { ...corner, class: "added badge" }, "≠"));
  }
  // A pending node's hover would tell its question.
  for (const title of picture.querySelectorAll(".node > title")) {
    title.dataset.text ??= title.textContent;
    title.textContent = title.parentNode.matches(".pending") ? "" : title.dataset.text;
  }
  for (const index of nodes.pending ?? []) writeAnswer(picture.getElementById(`n${index}`), answers[index]);
  for (const [index, note] of Object.entries(notes)) writeNote(picture.getElementById(`n${index}`), note);
}

// A path that goes on into a fold lights the stub.
export function pointAlong(picture, nodes) {
  const isFolded = (index) => !picture.getElementById(`n${index}`);
  const stubs = nodes.filter((_, k) => k + 1 < nodes.length && isFolded(nodes[k + 1]));
  for (const part of picture.querySelectorAll(".pointed")) part.classList.remove("pointed");
  for (const part of [...partsOf(picture, nodes, "ne"), ...partsOf(picture, stubs, "st")])
    part.classList.add("pointed");
}

// Each dot goes down its edge and on into its node.
export function run(picture, runners, inks) {
  picture.querySelector(".runners")?.remove();
  if (!runners.length) return;
  const dots = runners.map(([child, ink], k) => {
    const edge = picture.querySelector(`#e${child} .course`);
    const { x, y, width, height } = picture.querySelector(`#n${child} .outline`).getBBox();
    const element = svg("path", { class: "runner", fill: inks[ink].colour, d: `M0 0${outline(inks[ink].shape, 4.5)}` });
    const scattered = (step) => ((k * step) % 1) - 0.5;
    const end = { x: x + width * (0.5 + 0.7 * scattered(0.755)), y: y + height * (0.5 + 0.5 * scattered(0.57)) };
    return {
      element,
      edge,
      length: edge.getTotalLength(),
      end,
      delay: SPREAD * (0.5 + scattered(0.618)),
      aside: 12 * scattered(0.414),
    };
  });
  const group = picture
    .querySelector(".graph")
    .appendChild(svg("g", { class: "runners" }, ...dots.map(({ element }) => element)));
  const paint = (done) => {
    if (done === 1) return group.remove();
    for (const { element, edge, length, end, delay, aside } of dots) {
      const way = Math.min(1, Math.max(0, (done - delay) / (1 - SPREAD)));
      const [{ x, y }, inside] = [edge.getPointAtLength(length * Math.min(1, way / 0.75)), Math.max(0, 4 * way - 3)];
      element.setAttribute(
        "transform",
        `translate(${x + aside + (end.x - x - aside) * inside} ${y + (end.y - y) * inside})`,
      );
    }
  };
  animate(paint, RUN_MS, (share) => share);
}
