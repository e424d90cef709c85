// Links to the pages and this page's views. A plain click keeps the session, and one for a new tab takes the settings along.
import { component, html } from "./kit.js";

class Menu {
  constructor(parent) {
    this.menu = parent.querySelector(".menu");
  }

  update({ pages, views, current, labels, placeKeys }) {
    const lists = [...this.menu.children];
    const focused = lists.find((list) => list.matches(":focus-within"));
    const address = ({ target }) => {
      const query = new URLSearchParams(location.search);
      for (const key of placeKeys) query.delete(key);
      target.search = query;
    };
    const link = ({ page: name, title, path, isCurrent }) => {
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        if (name !== current || this.isLeaving) this.send(name);
        this.isLeaving = name !== current;
      };
      const own = { href: `./${path}`, "data-page": name, "aria-current": isCurrent && "page" };
      return html("a", { ...own, onclick, onpointerdown: address, onfocus: address, onkeydown: address }, title);
    };
    this.isLeaving = false;
    [pages, views].forEach((links, k) => {
      lists[k].ariaLabel = labels[k];
      lists[k].replaceChildren(...links.map(link));
    });
    focused?.querySelector("[aria-current]")?.focus();
  }
}

export default component(Menu);
