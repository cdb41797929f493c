// One run on the page: its stage, with the tools, gauges and notes around it.
/* global Stage */
/* exported Pane, part, digits */
"use strict";

const digits = new Intl.NumberFormat("en");
const ZOOM_STEP = 1.5;

/**
 * Returns an element that the page is known to have.
 * @template {Element} T
 * @param {ParentNode} within
 * @param {string} selector
 * @param {new () => T} type
 */
function part(within, selector, type) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return element;
}

/**
 * Adds an element with a text.
 * @param {Element} parent
 * @param {string} tag
 * @param {string} [text]
 */
function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

class Pane {
  /**
   * @param {HTMLOptionElement} run
   * @param {Film} film
   */
  constructor(run, film) {
    this.film = film;
    this.root = part(document.importNode(part(document, "#pane", HTMLTemplateElement).content, true), ".pane", HTMLElement);
    this.stage = new Stage(part(this.root, ".stage", HTMLCanvasElement), film);
    this.overview = part(this.root, ".overview", HTMLElement);
    this.layers = part(this.root, ".layer", HTMLSelectElement);
    this.values = film.gauges.map((gauge) => {
      const group = add(part(this.root, ".gauges", HTMLElement), "div");
      add(group, "dt", gauge.name);
      return Object.assign(add(group, "dd"), { className: gauge.full ? "filled" : "" });
    });
    this.describe(run);
    this.offerLayers();
    this.offerMoves();
  }

  /** @param {HTMLOptionElement} run */
  describe(run) {
    Object.assign(part(this.root, "h2 a", HTMLAnchorElement), { textContent: run.text, href: `../${run.value}.html` });
    Object.assign(part(this.root, ".verdict", HTMLElement), { textContent: run.dataset.verdict, className: `verdict ${run.dataset.tone}` });
    part(this.root, ".result", HTMLElement).textContent = run.dataset.result ?? "";
    this.stage.canvas.ariaLabel = `The run of ${run.text}`;
    for (const note of this.film.scene.notes ?? []) {
      add(part(this.root, ".notes", HTMLElement), "li", note.text).className = note.fault ? "bad" : "";
    }
  }

  offerLayers() {
    this.layers.hidden = this.film.scene.layers.length < 2;
    this.layers.append(new Option("Follow", ""), ...this.film.scene.layers.map((layer, i) => new Option(layer.name, String(i))));
    this.layers.addEventListener("change", () => {
      this.stage.chosenLayer = this.layers.value ? Number(this.layers.value) : null;
      this.stage.chosenCentre = null;
      this.draw();
    });
  }

  offerMoves() {
    const { stage, overview } = this;
    part(this.root, ".in", HTMLElement).addEventListener("click", () => this.zoom(1));
    part(this.root, ".out", HTMLElement).addEventListener("click", () => this.zoom(-1));
    stage.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) {
        stage.drag(event.movementX, event.movementY);
        this.draw();
      }
    });
    overview.addEventListener("click", (event) => {
      const { x, y, width, height } = this.film.scene.layers[stage.layer];
      stage.chosenCentre = { x: x + (width * event.offsetX) / overview.clientWidth, y: y + (height * event.offsetY) / overview.clientHeight };
      this.draw();
    });
  }

  /** @param {number} steps inwards */
  zoom(steps) {
    this.stage.zoom *= ZOOM_STEP ** steps;
    this.draw();
  }

  /**
   * Moves the view by quarters of its size.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.stage.drag((-right * this.stage.canvas.clientWidth) / 4, (-down * this.stage.canvas.clientHeight) / 4);
    this.draw();
  }

  /** @param {number} moment in frames */
  seek(moment) {
    this.film.seek(moment);
    this.stage.chosenCentre = null;
    this.draw();
  }

  draw() {
    this.stage.draw();
    const layer = this.film.scene.layers[this.stage.layer];
    this.layers.options[0].text = this.stage.chosenLayer === null ? `Follow: ${layer.name}` : "Follow";
    this.drawOverview(layer);
    this.film.gauges.forEach((gauge, i) => {
      this.values[i].textContent = digits.format(this.film.slots[i]);
      this.values[i].style.setProperty("--fill", `${(100 * this.film.slots[i]) / (gauge.full ?? 1)}%`);
    });
  }

  /**
   * Shows where the view lies in a layer that it does not hold whole.
   * @param {Layer} layer
   */
  drawOverview(layer) {
    const view = this.stage.view;
    this.overview.hidden = view.width >= layer.width && view.height >= layer.height;
    this.stage.canvas.classList.toggle("movable", !this.overview.hidden);
    if (this.overview.hidden) {
      return;
    }
    const [height, leastWidth] = [32, 24];
    this.overview.style.height = `${height}px`;
    this.overview.style.width = `clamp(${leastWidth}px, ${(height * layer.width) / layer.height}px, 100% - 36px)`;
    this.stage.drawOverview(part(this.overview, "canvas", HTMLCanvasElement));
    const seen = this.stage.visible();
    Object.assign(part(this.overview, "span", HTMLElement).style, {
      left: `${(100 * (seen.x - layer.x)) / layer.width}%`,
      top: `${(100 * (seen.y - layer.y)) / layer.height}%`,
      width: `${(100 * seen.width) / layer.width}%`,
      height: `${(100 * seen.height) / layer.height}%`,
    });
  }
}
