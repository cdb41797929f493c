// Sorts and filters the tables, and makes the heat map one stop for the Tab key.
// The order and the search are kept with the page in the browser's history, and
// also hold for a table that a live page puts in later.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * What the reader chose. An order is a column with a sign, by its table's label.
 * @type {{search: string, orders: Record<string, [number, number] | undefined>}}
 */
const tableChoices = history.state?.tables ?? { search: "", orders: {} };

function saveTableChoices() {
  history.replaceState({ ...history.state, tables: tableChoices }, "");
}

/** @param {HTMLTableElement} table */
function labelOf(table) {
  return table.parentElement?.ariaLabel ?? "";
}

/**
 * Puts the rows in the order that was chosen. Cells without a value stay at the end.
 * @param {HTMLTableElement} table
 */
function sortRows(table) {
  const order = tableChoices.orders[labelOf(table)];
  if (!order || order[0] >= table.rows[0].cells.length) {
    return;
  }
  const [column, sign] = order;
  for (const header of table.rows[0].cells) {
    header.ariaSort = header.cellIndex !== column ? null : sign > 0 ? "ascending" : "descending";
  }
  const missing = (/** @type {HTMLElement} */ cell) => Number(!cell.textContent || cell.dataset.value === "");
  const rows = [...table.tBodies[0].rows].sort((upper, lower) => {
    const [a, b] = [upper.cells[column], lower.cells[column]];
    const difference = a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(a.textContent, b.textContent);
    return missing(a) - missing(b) || sign * difference;
  });
  table.tBodies[0].append(...rows);
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  for (const header of table.rows[0].cells) {
    const button = Object.assign(document.createElement("button"), { type: "button", title: `Sort by ${header.textContent}` });
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const first = header.dataset.first === "descending" ? -1 : 1;
      const sign = header.ariaSort ? (header.ariaSort === "ascending" ? -1 : 1) : first;
      tableChoices.orders[labelOf(table)] = [header.cellIndex, sign];
      saveTableChoices();
      sortRows(table);
    });
  }
  sortRows(table);
}

/**
 * Lets the arrow keys move between a table's links and buttons.
 * @param {HTMLTableElement} table
 */
function makeNavigable(table) {
  /** @type {Record<string, [number, number] | undefined>} */
  const arrows = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const control = (/** @type {Element | undefined} */ cell) => /** @type {HTMLElement | null | undefined} */ (cell?.querySelector("a, button"));
  table.querySelectorAll("a, button").forEach((each, i) => each.setAttribute("tabindex", i === 0 ? "0" : "-1"));
  table.addEventListener("keydown", (event) => {
    const arrow = arrows[event.key];
    const from = document.activeElement?.parentElement;
    if (!arrow || event.altKey || event.metaKey || !(from instanceof HTMLTableCellElement)) {
      return;
    }
    event.preventDefault();
    const rows = [...table.rows].filter((row) => !row.hidden);
    let row = rows.findIndex((candidate) => candidate === from.parentElement);
    let column = from.cellIndex;
    let cell;
    do {
      row += arrow[0];
      column += arrow[1];
      cell = rows[row]?.cells[column];
    } while (cell && !control(cell));
    control(cell)?.focus();
  });
}

/**
 * Drops what people leave out when they type a name: case and accents.
 * @param {string} text
 */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");
}

/** Hides the entries that the search does not match, by name or by author. */
function filterEntries() {
  const status = document.querySelector(".search [role=status]");
  if (!status) {
    return;
  }
  const words = fold(tableChoices.search).split(/\s+/).filter(Boolean);
  const rowsOf = (/** @type {string} */ selector) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
  const pageOf = (/** @type {Element} */ row) => row.querySelector("a")?.href;
  const found = [];
  for (const row of rowsOf(".standings tbody tr, .standings .out li")) {
    const shown = [...row.querySelectorAll(".wraps > :not(small), li > :is(a, b, .authors)")];
    const names = fold(shown.map((name) => name.parentElement?.title || name.textContent).join(" "));
    row.hidden = !words.every((word) => names.includes(word));
    if (!row.hidden) {
      found.push(pageOf(row));
    }
  }
  const pages = new Set(found);
  for (const row of rowsOf(".heat tbody tr")) {
    row.hidden = !pages.has(pageOf(row));
  }
  const said = words.length === 0 ? "" : (["No entry matches.", "1 entry matches."][found.length] ?? `${found.length} entries match.`);
  if (status.textContent !== said) {
    status.textContent = said;
  }
}

/** @type {WeakSet<Element>} */
const prepared = new WeakSet();

function prepareTables() {
  const fresh = [...document.querySelectorAll("table.sortable, .search")].filter((each) => !prepared.has(each));
  for (const each of fresh) {
    prepared.add(each);
    if (each instanceof HTMLTableElement) {
      makeSortable(each);
      if (each.classList.contains("heat")) {
        makeNavigable(each);
      }
    } else {
      prepareSearch(each);
    }
  }
  if (fresh.length > 0) {
    filterEntries();
  }
}

/** @param {Element} search */
function prepareSearch(search) {
  const field = /** @type {HTMLInputElement} */ (search.querySelector("input"));
  search.removeAttribute("hidden");
  field.value = tableChoices.search;
  field.addEventListener("input", () => {
    tableChoices.search = field.value;
    saveTableChoices();
    filterEntries();
  });
}

prepareTables();
if (!document.querySelector("#runs")) {
  new MutationObserver(prepareTables).observe(document.body, { childList: true, subtree: true });
}
