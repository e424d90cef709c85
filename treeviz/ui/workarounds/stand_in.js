// Streamlit's stylesheet knows where the app is, under any proxy. A chart waits for the scripts on their way.
const script = import(new URL("../SCRIPT", document.querySelector("link[rel=stylesheet]").sheet.href));
(window.treevizScripts ??= []).push(script);
const [{ default: update }, shown] = [await script, new WeakMap()];

// The data come as JSON in bytes, and a component hears only of changes.
export default function (mounted) {
  const text = new TextDecoder().decode(mounted.data);
  if (text !== shown.get(mounted.parentElement)) update({ ...mounted, data: JSON.parse(text) });
  shown.set(mounted.parentElement, text);
  (mounted.parentElement.host ?? mounted.parentElement).toggleAttribute("data-drawn", true); // which may be after its run
}
