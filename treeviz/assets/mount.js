// This module stands between Streamlit and every component. It loads the component's files and decodes its data.

/** @import { FrontendRenderer, FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @typedef {{ ready: Promise<unknown>, json?: string, cleanUp?: ReturnType<FrontendRenderer> }} Instance */

/**
 * Add a stylesheet to a component, and wait until the browser has loaded it with all that it imports.
 * @param {HTMLElement | ShadowRoot} parent
 * @param {string} href
 */
export function addStylesheet(parent, href) {
  return new Promise((resolve, reject) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    link.onload = resolve;
    link.onerror = () => reject(new Error(`Failed to load ${href}`));
    parent.append(link);
  });
}

/**
 * Return the function that Streamlit calls to draw one kind of component. It calls the default export of the script
 * when a component is new or its data have changed. If the script exports `prepare`, it waits for that first.
 * @param {string} script
 * @param {string | null} stylesheet
 */
export function renderer(script, stylesheet) {
  // No module may wait for this at its top level: WebKit fails if two components import such a module at once.
  /** @type {Promise<{ default: FrontendRenderer, prepare?: (parent: HTMLElement | ShadowRoot) => unknown }>} */
  const loading = import(new URL(script, document.baseURI).href);
  /** @type {WeakMap<Node, Instance>} */
  const instances = new WeakMap();

  /** @param {FrontendRendererArgs<Record<string, unknown>, Uint8Array>} component */
  return async (component) => {
    const parent = component.parentElement;
    /** @type {Instance} */
    const instance = instances.get(parent) ?? {
      ready: Promise.all([
        stylesheet && addStylesheet(parent, stylesheet),
        loading.then((own) => own.prepare?.(parent)),
      ]),
    };
    instances.set(parent, instance);
    const [{ default: draw }] = await Promise.all([loading, instance.ready]);
    if (!parent.isConnected) return;

    const host = parent instanceof ShadowRoot ? parent.host : parent;
    host.toggleAttribute("data-drawn", true); // This makes the component visible, so that `draw` can measure it.
    const json = new TextDecoder().decode(component.data);
    if (json !== instance.json) instance.cleanUp = draw({ ...component, data: JSON.parse(json) });
    instance.json = json;

    // Streamlit also asks for a clean-up when one update overtakes another, while the component stays on the page.
    return () => {
      if (!parent.isConnected) instance.cleanUp?.();
    };
  };
}
