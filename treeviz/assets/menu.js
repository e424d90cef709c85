// A link to every page. A plain click keeps the session, and is marked before the server has answered.
import { component, html } from "./kit.js";

class Menu {
  constructor(parent) {
    this.nav = parent.querySelector("nav");
  }

  update({ groups, current, label }) {
    const hadFocus = this.nav.matches(":focus-within");
    const link = ([name, title, path]) =>
      html("a", { href: `./${path}`, "data-page": name, onclick: (event) => this.follow(event, name) }, title);
    this.nav.ariaLabel = label;
    this.nav.replaceChildren(...groups.map((group) => html("div", {}, ...group.map(link))));
    this.mark(current);
    if (hadFocus) this.nav.querySelector("[aria-current]").focus();
  }

  mark(page) {
    for (const link of this.nav.querySelectorAll("a")) link.ariaCurrent = link.dataset.page === page ? "page" : null;
  }

  follow(event, page) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.mark(page);
    this.send(page);
  }
}

export default component(Menu);
