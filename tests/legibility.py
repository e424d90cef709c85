"""What is hard to read on the page as it is: text with too little contrast, and text that is cut off."""

# Every piece of text on show, through the components' shadows, with the elements around it from the inside out.
_TEXTS = """
const UNREAD = "script, noscript, style, title, option, #js-plotly-tester, "
  + "[data-testid=stIconMaterial], [data-testid=stSidebar][data-collapsed=true]";
const around = (element) => element ? [element, ...around(element.parentElement ?? element.getRootNode().host)] : [];
const texts = [], walk = (parent) => {
  for (const node of parent.childNodes) {
    if (node.nodeType === 1 && !node.matches(UNREAD)) walk(node.shadowRoot ?? node);
    const element = node.nodeType === 3 && /[\\p{L}\\p{N}]/u.test(node.data) && node.parentElement;
    if (!element || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const range = document.createRange();
    range.selectNode(node);
    const [box, outer] = [range.getBoundingClientRect(), around(element)];
    const isForScreenReaders = outer.some((each) => each.offsetWidth === 1 && each.offsetHeight === 1);
    if (box.width > 1 && !isForScreenReaders) texts.push({ text: node.data.trim().slice(0, 40), element, box, outer });
  }
};
walk(document.body);
"""

# By WCAG 2, which exempts controls that are switched off. So is a branch that has been pruned away.
_FAINT = """
const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
function paint(colour, opacity) {
  [pen.fillStyle, pen.globalAlpha] = [colour, opacity];
  pen.fillRect(0, 0, 1, 1);
}
function brightness() {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((value) => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}
const EXEMPT = ":disabled, [disabled], [aria-disabled=true], [data-disabled], .gone";
return texts.flatMap(({ text, element, box, outer }) => {
  if (outer.some((each) => each.matches(EXEMPT))) return [];
  let opacity = 1;
  paint("white", 1);
  for (const each of outer.toReversed()) {
    opacity *= getComputedStyle(each).opacity;
    const [{ top }, { backgroundColor }] = [each.getBoundingClientRect(), getComputedStyle(each)];
    if (top < box.top + box.height / 2) paint(backgroundColor, opacity);
  }
  const [style, isDrawn] = [getComputedStyle(element), element instanceof SVGElement];
  const card = isDrawn && element.closest("g")?.querySelector(":scope > :is(rect, .outline)");
  const { fill, fillOpacity } = card ? getComputedStyle(card) : {};
  if (card && fill !== "none") paint(fill, opacity * fillOpacity);
  const behind = brightness();
  isDrawn ? paint(style.fill, opacity * style.fillOpacity) : paint(style.color, opacity);
  const ink = brightness();
  const ratio = Math.max(ink / behind, behind / ink);
  return ratio < 4.5 ? [`${text}: ${ratio.toFixed(1)}`] : [];
});
"""

# Sideways. What can be scrolled or panned to is within reach, and an ellipsis says that there is more.
_CUT_OFF = """
return texts.flatMap(({ text, box, outer }) => {
  if (outer.some((each) => each.matches(".stage"))) return [];
  for (const each of outer) {
    const [{ overflowX, textOverflow }, { left, right }] = [getComputedStyle(each), each.getBoundingClientRect()];
    const isPage = each.matches("[data-testid=stMain]");
    if (textOverflow === "ellipsis") break;
    if (!isPage && ["auto", "scroll"].includes(overflowX)) break;
    if (overflowX !== "visible" && (box.left < left - 2 || box.right > right + 2)) return [text];
  }
  return [];
});
"""


def faint(page):
    return page.evaluate(f"() => {{ {_TEXTS} {_FAINT} }}")


def cut_off(page):
    return page.evaluate(f"() => {{ {_TEXTS} {_CUT_OFF} }}")
