// A link to every page. A plain click keeps the session, and one for a new tab takes the table and the settings along.
import { component, html } from "./kit.js";

class Menu {
  constructor(parent) {
    this.nav = parent.querySelector("nav");
  }

  update({ groups, current, label, placeKeys }) {
    const hadFocus = this.nav.matches(":focus-within");
    const address = ({ target }) => {
      const query = new URLSearchParams(location.search);
      for (const key of placeKeys) query.delete(key);
      target.search = query;
    };
    const link = ([name, title, path]) => {
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        if (name !== current || this.isLeaving) this.send(name);
        this.isLeaving = name !== current;
      };
      const own = { href: `./${path}`, "data-page": name, "aria-current": name === current && "page" };
      return html("a", { ...own, onclick, onpointerdown: address, onfocus: address, onkeydown: address }, title);
    };
    this.isLeaving = false;
    this.nav.ariaLabel = label;
    this.nav.replaceChildren(...groups.map((group) => html("div", {}, ...group.map(link))));
    if (hadFocus) this.nav.querySelector("[aria-current]").focus();
  }
}

export default component(Menu);
