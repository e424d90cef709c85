// Streamlit's stylesheet knows where the app is, under any proxy. A chart waits for the scripts on their way.
const script = import(new URL("../SCRIPT", document.querySelector("link[rel=stylesheet]").sheet.href));
(window.treevizScripts ??= []).push(script);
const shown = new WeakMap();
let update;
const loaded = script.then((module) => (update = module.default));

// The data come as JSON in bytes, and a component hears only of changes.
function draw(mounted) {
  const text = new TextDecoder().decode(mounted.data);
  if (text !== shown.get(mounted.parentElement)) update({ ...mounted, data: JSON.parse(text) });
  shown.set(mounted.parentElement, text);
  (mounted.parentElement.host ?? mounted.parentElement).toggleAttribute("data-drawn", true); // which may be after its run
}

// The waiting is done here, since WebKit fails when two components import a module that waits at its top level.
export default function (mounted) {
  return update ? draw(mounted) : loaded.then(() => draw(mounted));
}
