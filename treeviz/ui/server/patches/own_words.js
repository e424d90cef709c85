// Replaces Streamlit's own words as they appear. Only the text of a node changes, so React does not notice.

let language;
let words = [];
const replaced = new WeakMap(); // for a text node, what Streamlit wrote and what stands there now

function pattern(english) {
  const literal = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\{(\w)\}/g, "(?<$1>.+)")}$`);
}

function reword(node) {
  const last = replaced.get(node);
  const english = last?.shown === node.data ? last.english : node.data;
  const word = words.find(({ place, match }) => match.test(english) && node.parentElement?.closest(place));
  const shown = word ? english.replace(word.match, word.replacement) : english;
  if (shown === node.data) return;
  replaced.set(node, { english, shown });
  node.data = shown;
}

function rewordAll(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  if (root.nodeType === Node.TEXT_NODE) reword(root);
  while (walker.nextNode()) reword(walker.currentNode);
}

const observer = new MutationObserver((changes) => {
  for (const { type, target, addedNodes } of changes) (type === "childList" ? addedNodes : [target]).forEach(rewordAll);
});

export function translate(data) {
  if (language === data.language) return;
  document.documentElement.lang = language = data.language; // which also chooses the forms of Chinese characters
  words = data.words.map(([place, english, text]) => ({
    place,
    match: pattern(english),
    replacement: text.replace(/\{(\w)\}/g, "$$<$1>"),
  }));
  rewordAll(document.body);
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
}
