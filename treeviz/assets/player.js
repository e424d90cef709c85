// A reel by itself, for the components that follow it.
import { component } from "./kit.js";
import { Reel } from "./reel.js";

class Player {
  constructor(parent) {
    this.reel = new Reel(this);
    parent.querySelector(".view").append(this.reel.element);
  }

  update({ reel }) {
    this.reel.update(reel);
  }
}

export default component(Player);
