// Keeps a page current: times in the reader's zone, countdowns, and the parts marked data-live.
"use strict";

/** @param {Document} page */
const factsOf = (page) => /** @type {HTMLElement | null} */ (page.querySelector("meta[name=podium]"))?.dataset ?? {};
const facts = factsOf(document);

// Countdowns follow the server's clock, since that one decides what is late.
const clockOffset = Number(facts.now) - Date.now();
const dateFormat = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
const shortFormat = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

function tick() {
  for (const time of document.querySelectorAll("time")) {
    if (time.classList.contains("countdown")) {
      const left = Math.max(0, Math.ceil((Date.parse(time.dateTime) - Date.now() - clockOffset) / 1000));
      const days = Math.floor(left / 86400);
      const clock = new Date(left * 1000).toISOString().slice(11, 19);
      time.textContent = days > 0 ? `${days} d ${clock}` : clock;
      time.classList.toggle("bad", left < 600);
    }
  }
}

/** @param {ParentNode} part */
function localize(part) {
  for (const time of part.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    time.title = date.toString();
    time.textContent = (time.closest(".zoned") ? dateFormat : shortFormat).format(date);
  }
  for (const row of part.querySelectorAll("tr")) {
    row.classList.toggle("mine", Boolean(facts.team) && row.dataset.entry === facts.team);
  }
  tick();
}

/** What the server last sent for each part, by its id. */
const rendered = new Map();

/**
 * Gives a part new content, and keeps what the reader has opened, typed, scrolled and focused.
 * @param {Element} part
 * @param {Element} fresh
 */
function replace(part, fresh) {
  const focusable = "a, button, summary, input, textarea, select, [tabindex]";
  const focused = document.activeElement;
  const place = [...part.querySelectorAll(focusable)].findIndex((element) => element === focused);
  const tops = new Map([...part.querySelectorAll("tr")].map((row) => [row.dataset.entry, row.offsetTop]));
  const scrolled = [...part.querySelectorAll(".scroller")].map((scroller) => scroller.scrollLeft);
  for (const details of part.querySelectorAll("details")) {
    const twin = details.id && fresh.querySelector(`#${CSS.escape(details.id)}`);
    if (twin && details.querySelector("form[data-edited]")) {
      twin.replaceWith(details);
    } else if (twin) {
      twin.toggleAttribute("open", details.open);
    }
  }
  part.replaceChildren(...fresh.childNodes);
  localize(part);
  part.querySelectorAll(".scroller").forEach((scroller, i) => (scroller.scrollLeft = scrolled[i] ?? 0));
  const target = focused?.isConnected ? focused : part.querySelectorAll(focusable)[place];
  if (place >= 0 && target instanceof HTMLElement) {
    target.focus({ preventScroll: true });
  }
  slide(part, tops);
}

/**
 * Moves the rows of a board from where they were to where they are.
 * @param {Element} part
 * @param {Map<string | undefined, number>} tops
 */
function slide(part, tops) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const rows = [...part.querySelectorAll("tr")].filter((row) => row.dataset.entry && !calm);
  const shifts = rows.map((row) => (tops.get(row.dataset.entry) ?? row.offsetTop) - row.offsetTop);
  rows.forEach((row, i) => shifts[i] && row.animate({ translate: [`0 ${shifts[i]}px`, "0 0"] }, { duration: 700, easing: "ease-in-out" }));
  part.querySelector("tr.latest")?.scrollIntoView({ block: "center", behavior: calm ? "auto" : "smooth" });
}

let refreshing = Promise.resolve();
/** @type {Set<string>} */
const due = new Set();

/**
 * Fetches the page again. A board has an address of its own, which is the same for all readers.
 * @param {string} what "page" or "board"
 */
function refresh(what) {
  if (due.has(what)) {
    return;
  }
  due.add(what);
  refreshing = refreshing.then(async () => {
    due.delete(what);
    const boardSource = document.getElementById("board")?.dataset.live;
    const board = what === "board" && boardSource;
    try {
      const response = await fetch(board || location.pathname + location.search, { headers: boardSource ? { "Podium-Has": "board" } : {} });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (response.status >= 500) {
        throw new Error(response.statusText);
      } else if (response.redirected || (response.ok && !board && factsOf(page).page !== facts.page)) {
        location.reload();
      }
      for (const fresh of page.querySelectorAll("[data-live]")) {
        const part = document.getElementById(fresh.id);
        if (part && rendered.get(fresh.id) !== fresh.innerHTML) {
          rendered.set(fresh.id, fresh.innerHTML);
          replace(part, fresh);
        }
      }
    } catch {
      setTimeout(refresh, 3000, what);
    }
  });
}

/** @type {EventSource | undefined} */
let updates;

// A hidden tab lets its connection go, since a browser allows few to one server.
function follow() {
  updates?.close();
  const address = facts.updates;
  const offline = document.getElementById("offline");
  if (document.hidden || !address || !offline) {
    return;
  }
  const source = (updates = new EventSource(address));
  source.onmessage = (event) => refresh(event.data);
  source.onopen = () => (offline.hidden = true);
  source.onerror = () =>
    setTimeout(() => {
      if (source === updates && source.readyState !== EventSource.OPEN && !document.hidden) {
        offline.hidden = false;
        follow();
      }
    }, 5000);
}

localize(document);
setInterval(tick, 250);
follow();
document.addEventListener("visibilitychange", follow);
