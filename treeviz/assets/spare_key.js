// This component draws nothing. Where no cookie arrives, as on a host that drops them, it keeps the workspace's key
// in the browser's own storage and sends it to the server.

/** @import { FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @import { SpareKeyData } from "./component_data.js" */

/**
 * Return the key that this browser has kept, which is the offered one on a first visit, or "" if it can keep none.
 * @param {SpareKeyData} data
 */
function keptKey({ name, offered }) {
  try {
    if (!localStorage.getItem(name)) localStorage.setItem(name, offered);
    return localStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

/** @param {FrontendRendererArgs<{ found: string }, SpareKeyData>} component */
export default function ({ data, setTriggerValue }) {
  setTriggerValue("found", keptKey(data));
}
