// Each feature's score as a bar.
import { html } from "./kit.js";

// `attributesOf` gives a bar its handlers, if it has any.
export function drawBars({ title, meaning, colour, bars }, attributesOf = () => ({})) {
  const line = (bar) =>
    html(
      "div",
      {
        class: `score ${bar.rank === 1 ? "best" : bar.rank ? "" : "barred"}`,
        "data-feature": bar.feature,
        ...attributesOf(bar),
      },
      html("span", { class: "name" }, bar.name),
      html(
        "span",
        { class: "track" },
        html("i", { style: `--share: ${bar.share}` }),
        html("b", {}, bar.text),
        html("em", {}, bar.label),
      ),
    );
  return [
    html("div", { class: "aside" }, html("abbr", { title: meaning }, title)),
    html("div", { class: "bars", style: `--colour: ${colour}` }, ...bars.map(line)),
  ];
}
