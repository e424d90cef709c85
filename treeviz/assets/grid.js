// A page of cells to type into. A change goes to the outbox and stays on show until the server has confirmed it, and a
// redraw never touches the cell that is being typed in. What a cell means is decided on the server.
import { clamp, html, nextSerial, SpaceBelow, tell } from "./kit.js";

const [ROW_HEIGHT, BUTTONS_HEIGHT] = [26, 46]; // the page's buttons stand below the grid
const MIN_ROWS = 6; // with the blank ones
const grids = new WeakMap();
const unconfirmed = new Map(); // by table, so that changes outlast a grid that is drawn anew
const changed = new Map(); // the cells that were changed here, as last seen, to show the one that Undo takes back
// Each browser tab numbers its new rows in a series of its own, so that two never type into the same one.
const SERIES = 2 ** 24;
const series = Math.floor(Math.random() * SERIES);
const idAfter = (id) => (Math.floor((Math.max(id, -1) - series) / SERIES) + 1) * SERIES + series;

// Whether a row was sent with a page, or would be added to it.
const hasEnd = ({ offset, rows, pages }) => offset + rows.length === pages[0].count;
const holds = (data, id) =>
  data.rows.some(([each]) => each === id) || (hasEnd(data) && id >= (data.offset ? Math.max(0, data.rows[0][0]) : 0));

class Grid {
  constructor(parent) {
    [this.head, this.body, this.exit] = [html("tr"), html("tbody"), html("span", { tabindex: -1 })];
    this.box = html("div", { class: "grid" }, html("table", {}, html("thead", {}, this.head), this.body));
    this.pagers = [0, 1].map((axis) => this.pager(axis));
    this.add = html("button", { onclick: () => this.seek([null, 0], this.data.pages[0].count) });
    this.bar = html("div", { class: "pagers" }, ...this.pagers, this.add);
    this.wrong = html("div", { class: "wrong" }, html("span"), html("button", { onclick: () => this.nextFault() }));
    this.view = html("div", { class: "view" }, this.box, this.bar, this.wrong);
    parent.append(this.view, this.exit);
    this.space = new SpaceBelow(this.view, () => this.size());
    this.rows = new Map();
    this.body.addEventListener("focusin", ({ target }) => target.matches("td") && this.enter(target));
    this.body.addEventListener("focusout", ({ target }) => target.matches("td") && this.commit(target));
    this.body.onmousedown = (event) => this.point(event);
    this.body.oninput = ({ target }) => (this.typing = target);
    this.body.onkeydown = (event) => this.press(event);
    this.body.onpaste = (event) => this.paste(event);
    this.body.onclick = ({ target }) => target.matches("button") && this.change([{ row: this.idOf(target) }]);
  }

  get pending() {
    return unconfirmed.get(this.data.table) ?? [];
  }

  get focused() {
    return this.body.querySelector("td:focus");
  }

  update(data) {
    const [down, across] = data.pages.map(({ first }, axis) => first !== this.data?.pages[axis].first);
    // A page does not turn away from a cell that is being typed in, until that is done.
    this.overdue = this.typing && (across || !holds(data, this.idOf(this.typing))) ? data : null;
    if (this.overdue) return;
    this.data = data;
    unconfirmed.set(
      data.table,
      this.pending.filter(({ serial }) => serial > data.confirmed),
    );
    for (const [id, row] of this.rows) {
      if (across && this.rows.delete(id)) row.remove();
      if (down) row.wasReached = false;
    }
    this.head.replaceChildren(...["#", ...data.columns].map((name) => html("th", { title: name }, name)));
    const undone = this.draw();
    this.drawTools(down || across);
    if (down || across) this.box.scrollTo({ top: down ? 0 : undefined, left: across ? 0 : undefined });
    if (down || !this.focused) (this.focused ?? undone)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (this.sought) this.cellAt(this.sought)?.focus();
    if (down || across) this.sought = null;
  }

  // As many whole rows as the first screen has room for.
  size() {
    const others = this.view.offsetHeight - this.box.clientHeight + BUTTONS_HEIGHT;
    const rows = Math.max(MIN_ROWS + 1, Math.floor((this.space.pixels - others) / ROW_HEIGHT));
    this.box.style.maxHeight = `${rows * ROW_HEIGHT}px`;
  }

  pager(axis) {
    const start = html("input", { inputmode: "numeric", onchange: () => move(0), onfocus: () => start.select() });
    const move = (by) => {
      const { first, size, count } = this.data.pages[axis];
      start.value = clamp((parseInt(start.value.replace(/[,\s]/g, "")) || first + 1) + by * size, 1, count);
      this.send(this.data.pages.map((page) => page.first + 1).with(axis, Number(start.value)));
    };
    const step = (by, sign) => html("button", { onclick: () => move(by) }, sign);
    return html("span", {}, html("span"), start, html("span"), step(-1, "‹"), step(1, "›"));
  }

  drawTools(hasTurned) {
    const { pages, faults, words } = this.data;
    pages.forEach(({ first, stop, size, count, name, rest }, axis) => {
      const [title, start, end, back, on] = this.pagers[axis].children;
      this.pagers[axis].hidden = count <= size;
      [title.textContent, start.ariaLabel, end.textContent] = [name, name, rest];
      if (hasTurned || !start.matches(":focus")) start.value = first + 1;
      Object.assign(back, { disabled: !first, title: words.back, ariaLabel: `${name}: ${words.back}` });
      Object.assign(on, { disabled: stop === count, title: words.on, ariaLabel: `${name}: ${words.on}` });
    });
    Object.assign(this.add, { textContent: words.add, hidden: this.pagers[0].hidden });
    this.bar.hidden = this.pagers.every(({ hidden }) => hidden);
    this.wrong.hidden = !faults.length;
    this.wrong.firstChild.textContent = (faults[this.fault] ?? faults[0])?.[2];
    this.wrong.lastChild.textContent = words.show;
    this.size();
  }

  nextFault() {
    this.fault = ((this.fault ?? -1) + 1) % this.data.faults.length;
    this.drawTools();
    this.seek(...this.data.faults[this.fault]);
  }

  // If it is on show. Without an id, it is in the blank row at the table's end.
  cellAt([id, column]) {
    const row = id === null ? this.body.querySelector(".blank:last-child") : this.rows.get(id);
    const place = column - this.data.pages[1].first;
    return row && !row.hidden && place >= 0 ? row.cells[place + 1] : null;
  }

  // Goes to a cell, whose row has that place in the table.
  seek(cell, place) {
    if (this.cellAt(cell)) return this.cellAt(cell).focus();
    this.sought = cell;
    this.send([place - MIN_ROWS, cell[1] + 1 - (cell[1] % this.data.pages[1].size)]);
  }

  idOf(part) {
    return Number(part.closest("tr").dataset.row);
  }

  columnOf(cell) {
    return this.data.pages[1].first + cell.cellIndex - 1;
  }

  // The server's rows with the pending changes, and then blank ones to type new rows into.
  contents() {
    const blank = () => this.data.columns.map(() => "");
    const rows = new Map(this.data.rows);
    for (const { row, below, column, text } of this.pending) {
      const place = column - this.data.pages[1].first;
      if (column === undefined) rows.delete(row);
      else if (!below && place in this.data.columns && holds(this.data, row))
        rows.set(row, (rows.get(row) ?? blank()).with(place, text));
    }
    const filled = new Set(rows.keys());
    if (!hasEnd(this.data)) return [[...rows], filled];
    const last = Math.max(-1, ...filled);
    // A blank row stays while the user is at it, and above a filled one, so that nothing moves under their hands.
    for (const [id, row] of this.rows) {
      const stays = row.matches(".blank") ? id < last : row.matches(":has(td:focus)");
      if (id >= 0 && stays && holds(this.data, id) && !rows.has(id)) rows.set(id, blank());
    }
    for (let id = idAfter(last); id === idAfter(last) || rows.size < MIN_ROWS; id = idAfter(id))
      rows.set(id, blank());
    return [[...rows].sort(([a], [b]) => a - b).slice(0, 2 * this.data.pages[0].size), filled];
  }

  newRow(id) {
    const cells = this.data.columns.map(() => html("td", { contenteditable: "plaintext-only", spellcheck: "false" }));
    this.rows.set(id, html("tr", { "data-row": id }, html("th", {}, "", html("button", {}, "×")), ...cells));
    return this.rows.get(id);
  }

  // Returns the first cell that is no longer as it was changed here.
  draw() {
    const [{ table, offset, pages, words }, focused] = [this.data, this.focused];
    const [rows, filled] = this.contents();
    const shown = new Set(rows.map(([id]) => id));
    for (const [id, row] of this.rows) if (!shown.has(id) && this.rows.delete(id)) row.remove();
    const edited = new Set(this.data.edited.map(String));
    const faults = new Map(this.data.faults.map(([cell, , reason]) => [String(cell), reason]));
    let [next, undone] = [this.body.firstChild, null];
    rows.forEach(([id, texts], index) => {
      const row = this.rows.get(id) ?? this.newRow(id);
      if (row === next) next = next.nextSibling;
      else this.body.insertBefore(row, next);
      const [number, remove] = row.cells[0].childNodes;
      const label = filled.has(id) ? String(offset + index + 1) : "+";
      if (number.data !== label) {
        number.data = label;
        remove.title = remove.ariaLabel = words.delete.replace("#", label);
        row.className = filled.has(id) ? "" : "blank";
      }
      const isSpare = offset + index < pages[0].first || offset + index >= pages[0].first + pages[0].size;
      const isInUse = row.wasReached || row.contains(focused);
      row.hidden = !isInUse && (filled.has(id) ? isSpare : row.previousSibling?.hidden);
      texts.forEach((text, place) => {
        const [cell, key] = [row.cells[place + 1], `${id},${pages[1].first + place}`];
        this.fill(cell, text, edited.has(key), faults.get(key));
        if (row.hidden || (changed.get(`${table},${key}`) ?? text) === text) return;
        changed.set(`${table},${key}`, text);
        undone ??= cell;
      });
    });
    return undone;
  }

  fill(cell, text, isEdited, fault = "") {
    const look = fault ? "fault" : isEdited ? "edited" : "";
    if (cell.className !== look) Object.assign(cell, { className: look, title: fault, ariaInvalid: String(!!fault) });
    cell.known = text;
    if (cell !== this.typing && cell.textContent !== text) cell.textContent = text;
  }

  change(changes) {
    if (!changes.length) return;
    const serial = nextSerial(this.data.confirmed);
    const detail = changes.map((change) => ({ ...change, table: this.data.table, serial }));
    unconfirmed.set(this.data.table, [...this.pending, ...detail]);
    for (const { table, row, below, column = this.data.pages[1].first, text = false } of detail)
      if (!below) changed.set(`${table},${row},${column}`, text);
    tell("typed", detail);
    this.draw();
  }

  // As in a spreadsheet, typing replaces the cell. A second click or F2 edits within it.
  enter(cell) {
    this.isWithin = false;
    this.clicked = this.sought = null;
    cell.parentElement.wasReached = true;
    getSelection().selectAllChildren(cell);
  }

  point(event) {
    const cell = event.target;
    if (!cell.matches("td")) return;
    if ((this.clicked === cell || this.typing === cell) && event.detail < 2) this.isWithin = true;
    else {
      event.preventDefault();
      cell.focus();
      this.enter(cell);
    }
    this.clicked = cell;
  }

  commit(cell) {
    if (this.typing !== cell) return;
    this.typing = null;
    const text = cell.textContent.trim();
    if (text === cell.known || cell.textContent === cell.known) cell.textContent = cell.known;
    else this.change([{ row: this.idOf(cell), column: this.columnOf(cell), text }]);
    if (this.overdue) this.update(this.overdue);
  }

  // A step off the page turns it. Meanwhile the spare rows are there to type in.
  step(cell, down, right) {
    const [{ first, size }, across] = this.data.pages;
    const row = cell.isConnected && this.body.rows[cell.parentElement.sectionRowIndex + down];
    // Where even they run out, the next keys must not go into this cell.
    if (!row) return void (down > 0 && !(cell.isConnected && hasEnd(this.data)) && this.exit.focus());
    row.hidden = false;
    row.cells[cell.cellIndex + right]?.focus();
    const turn = Math.sign(Math.floor((this.data.offset + row.sectionRowIndex - first) / size));
    if (down && turn === down) this.send([first + 1 + turn * size, across.first + 1]);
  }

  press(event) {
    const cell = event.target;
    event.stopPropagation(); // or Streamlit would take letters for its shortcuts
    if (!cell.matches("td") || event.isComposing) return;
    const isInText = this.isWithin || this.typing === cell;
    const sideways = isInText ? {} : { ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const move = { Enter: [event.shiftKey ? -1 : 1, 0], ArrowUp: [-1, 0], ArrowDown: [1, 0], ...sideways }[event.key];
    if (move) {
      this.commit(cell);
      this.step(cell, ...move);
    } else if (event.key === "Escape") {
      // Outside a change, Escape leaves the grid: Tab would pass through every cell.
      if (this.typing !== cell) return this.exit.focus();
      cell.textContent = cell.known;
      this.commit(cell);
      this.enter(cell);
    } else if (event.key === "F2") {
      this.isWithin = true;
      getSelection().collapseToEnd();
    } else return;
    event.preventDefault();
  }

  // A block of cells from a spreadsheet fills the grid from here.
  paste(event) {
    const lines = event.clipboardData
      .getData("text/plain")
      .replace(/[\r\n]+$/, "")
      .split(/\r?\n/);
    const cell = event.target.closest("td");
    if (!cell || (lines.length === 1 && !lines[0].includes("\t"))) return;
    event.preventDefault();
    this.typing = null;
    const ids = [...this.body.rows].slice(cell.parentElement.sectionRowIndex).map((row) => this.idOf(row));
    while (hasEnd(this.data) && ids.length < lines.length) ids.push(idAfter(ids.at(-1)));
    const changes = lines.flatMap((line, down) => {
      const place = down < ids.length ? { row: ids[down] } : { row: ids.at(-1), below: down + 1 - ids.length };
      return line.split("\t").map((text, right) => ({ ...place, column: this.columnOf(cell) + right, text: text.trim() }));
    });
    // A block that is too wide is not pasted in part. Only its last column is sent, for the server to say so.
    const length = this.data.pages[1].count;
    const beyond = changes.filter(({ column, text }) => column >= length && text).sort((a, b) => b.column - a.column);
    if (beyond.length) this.change([{ ...beyond[0], excess: beyond[0].column + 1 - length }]);
    else this.change(changes.filter(({ column }) => column < length));
    if (this.overdue) this.update(this.overdue);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!grids.has(parentElement)) grids.set(parentElement, new Grid(parentElement));
  const grid = grids.get(parentElement);
  grid.send = (corner) => setTriggerValue("action", corner);
  grid.update(data);
  // Not every browser blurs a cell that it removes. Streamlit also calls this when one update overtakes another.
  return () => grid.typing && !grid.body.isConnected && grid.commit(grid.typing);
}
