// Cells to type into. A change goes to the outbox and stays on show until the server has confirmed it, and a redraw
// never touches the cell that is being typed in. What a cell means is decided on the server.
import { nextSerial, tell } from "./kit.js";

const grids = new WeakMap();
const unconfirmed = new Map(); // by table, so that changes outlast a grid that is drawn anew
// Each browser tab numbers its new rows in a series of its own, so that two never type into the same one.
const SERIES = 2 ** 24;
const series = Math.floor(Math.random() * SERIES);
const idAfter = (id) => (Math.floor((Math.max(id, -1) - series) / SERIES) + 1) * SERIES + series;

class Grid {
  constructor(parent) {
    this.box = parent.querySelector(".grid");
    this.body = parent.querySelector("tbody");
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

  update(data) {
    this.data = data;
    unconfirmed.set(
      data.table,
      this.pending.filter(({ serial }) => serial > data.confirmed),
    );
    this.box.style.maxHeight = `${data.height}px`;
    const heads = ["", ...data.columns].map((name) =>
      Object.assign(document.createElement("th"), { textContent: name, title: name }),
    );
    this.box.querySelector("thead tr").replaceChildren(...heads);
    this.draw();
  }

  idOf(part) {
    return Number(part.closest("tr").dataset.row);
  }

  // The server's rows with the pending changes, and then blank ones to type new rows into.
  contents() {
    const blank = () => this.data.columns.map(() => "");
    const rows = new Map(this.data.rows.map(([id, ...texts]) => [id, texts]));
    for (const { row, column, text } of this.pending) {
      if (column === undefined) rows.delete(row);
      else if (column < this.data.columns.length) rows.set(row, (rows.get(row) ?? blank()).with(column, text));
    }
    const filled = new Set(rows.keys());
    const last = Math.max(-1, ...filled);
    // A blank row stays while the user is at it, and above a filled one, so that nothing moves under their hands.
    for (const [id, row] of this.rows) {
      const stays = row.matches(".blank") ? id < last : row.matches(":has(td:focus)");
      if (id >= 0 && stays && !rows.has(id)) rows.set(id, blank());
    }
    for (let id = idAfter(last); id === idAfter(last) || rows.size < this.data.leastRows; id = idAfter(id))
      rows.set(id, blank());
    return [[...rows].sort(([a], [b]) => a - b), filled];
  }

  newRow(id) {
    const row = document.createElement("tr");
    row.dataset.row = id;
    row
      .appendChild(document.createElement("th"))
      .append("", Object.assign(document.createElement("button"), { textContent: "×" }));
    for (const _ of this.data.columns)
      Object.assign(row.insertCell(), { contentEditable: "plaintext-only", spellcheck: false });
    this.rows.set(id, row);
    return row;
  }

  draw() {
    const [rows, filled] = this.contents();
    const shown = new Set(rows.map(([id]) => id));
    for (const [id, row] of this.rows) if (!shown.has(id) && this.rows.delete(id)) row.remove();
    const edited = new Set(this.data.edited.map(String));
    const faults = new Map(this.data.faults.map(([cell, reason]) => [String(cell), reason]));
    let next = this.body.firstChild;
    rows.forEach(([id, texts], place) => {
      const row = this.rows.get(id) ?? this.newRow(id);
      if (row === next) next = next.nextSibling;
      else this.body.insertBefore(row, next);
      const [number, remove] = row.cells[0].childNodes;
      const label = filled.has(id) ? String(place + 1) : "+";
      if (number.data !== label) {
        number.data = label;
        remove.title = remove.ariaLabel = this.data.deleteRow.replace("#", label);
        row.className = filled.has(id) ? "" : "blank";
      }
      texts.forEach((text, column) =>
        this.fill(row.cells[column + 1], text, edited.has(`${id},${column}`), faults.get(`${id},${column}`)),
      );
    });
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
    this.pending.push(...detail);
    tell("typed", detail);
    this.draw();
  }

  // As in a spreadsheet, typing replaces the cell. A second click or F2 edits within it.
  enter(cell) {
    this.isWithin = false;
    this.clicked = null;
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
    if (text !== cell.known) this.change([{ row: this.idOf(cell), column: cell.cellIndex - 1, text }]);
    else cell.textContent = text;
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
      this.body.rows[cell.parentElement.sectionRowIndex + move[0]]?.cells[cell.cellIndex + move[1]]?.focus();
    } else if (event.key === "Escape") {
      // Outside a change, Escape leaves the grid: Tab would pass through every cell.
      if (this.typing !== cell) return this.box.nextElementSibling.focus();
      this.typing = null;
      cell.textContent = cell.known;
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
    while (ids.length < lines.length) ids.push(idAfter(ids.at(-1)));
    const changes = lines.flatMap((line, down) =>
      line.split("\t").map((text, right) => ({ row: ids[down], column: cell.cellIndex - 1 + right, text: text.trim() })),
    );
    // A block that is too wide is not pasted in part. Only its last column is sent, for the server to say so.
    const { length } = this.data.columns;
    const beyond = changes.filter(({ column, text }) => column >= length && text).sort((a, b) => b.column - a.column);
    if (beyond.length) this.change([{ ...beyond[0], excess: beyond[0].column + 1 - length }]);
    else this.change(changes.filter(({ column }) => column < length));
  }
}

export default function ({ parentElement, data }) {
  if (!grids.has(parentElement)) grids.set(parentElement, new Grid(parentElement));
  const grid = grids.get(parentElement);
  grid.update(data);
  // Not every browser blurs a cell that it removes. Streamlit also calls this when one update overtakes another.
  return () => grid.typing && !grid.body.isConnected && grid.commit(grid.typing);
}
