// Makes tables sortable, and the heat map one stop for the Tab key.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Sorts by a column, or turns its order round. Empty cells stay at the end.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} header
 */
function sortBy(table, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.rows[0].cells) {
    other.ariaSort = null;
  }
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].sort((upper, lower) => {
    const a = upper.cells[header.cellIndex];
    const b = lower.cells[header.cellIndex];
    const order = a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(a.textContent, b.textContent);
    return Number(!a.textContent) - Number(!b.textContent) || sign * order;
  });
  table.tBodies[0].append(...rows);
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  for (const header of table.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sortBy(table, header));
  }
}

/**
 * Lets the arrow keys move between a table's links.
 * @param {HTMLTableElement} table
 */
function makeNavigable(table) {
  /** @type {Record<string, [number, number] | undefined>} */
  const arrows = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const rows = [...table.rows];
  table.querySelectorAll("a").forEach((link, i) => (link.tabIndex = i === 0 ? 0 : -1));
  table.addEventListener("keydown", (event) => {
    const arrow = arrows[event.key];
    const from = table.querySelector("a:focus")?.parentElement;
    if (!arrow || event.altKey || event.metaKey || !(from instanceof HTMLTableCellElement)) {
      return;
    }
    event.preventDefault();
    let row = rows.findIndex((candidate) => candidate === from.parentElement);
    let column = from.cellIndex;
    let cell;
    do {
      row += arrow[0];
      column += arrow[1];
      cell = rows[row]?.cells[column];
    } while (cell && !cell.querySelector("a"));
    cell?.querySelector("a")?.focus();
  });
}

for (const table of document.querySelectorAll("table")) {
  (table.classList.contains("sortable") ? makeSortable : makeNavigable)(table);
}
