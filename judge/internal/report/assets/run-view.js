// One run on the page: its viewport, with the tools, gauges and notes around it.
/* global Viewport */
/* exported RunView, element, digits */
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
function element(within, selector, type) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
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

class RunView {
  /**
   * @param {HTMLOptionElement} run
   * @param {Timeline} timeline
   */
  constructor(run, timeline) {
    this.timeline = timeline;
    this.root = element(document.importNode(element(document, "#run", HTMLTemplateElement).content, true), ".run", HTMLElement);
    this.viewport = new Viewport(element(this.root, ".viewport", HTMLCanvasElement), timeline);
    this.overview = element(this.root, ".overview", HTMLElement);
    this.layers = element(this.root, ".layer", HTMLSelectElement);
    this.values = timeline.gauges.map((gauge) => {
      const group = add(element(this.root, ".gauges", HTMLElement), "div");
      add(group, "dt", gauge.name);
      return Object.assign(add(group, "dd"), { className: gauge.full ? "filled" : "" });
    });
    this.describe(run);
    this.offerLayers();
    this.offerMoves();
  }

  /** @param {HTMLOptionElement} run */
  describe(run) {
    Object.assign(element(this.root, "h2 a", HTMLAnchorElement), { textContent: run.text }, run.dataset.href && { href: run.dataset.href });
    Object.assign(element(this.root, ".verdict", HTMLElement), { textContent: run.dataset.verdict, className: `verdict ${run.dataset.tone}` });
    element(this.root, ".result", HTMLElement).textContent = run.dataset.result ?? "";
    this.viewport.canvas.ariaLabel = `The run of ${run.text}`;
    for (const note of this.timeline.scene.notes ?? []) {
      add(element(this.root, ".notes", HTMLElement), "li", note.text).className = note.fault ? "bad" : "";
    }
  }

  offerLayers() {
    this.layers.hidden = this.timeline.scene.layers.length < 2;
    this.layers.append(new Option("Follow", ""), ...this.timeline.scene.layers.map((layer, i) => new Option(layer.name, String(i))));
    this.layers.addEventListener("change", () => {
      this.viewport.chosenLayer = this.layers.value ? Number(this.layers.value) : null;
      this.viewport.chosenCentre = null;
      this.draw();
    });
  }

  offerMoves() {
    const { viewport, overview } = this;
    element(this.root, ".in", HTMLElement).addEventListener("click", () => this.zoom(1));
    element(this.root, ".out", HTMLElement).addEventListener("click", () => this.zoom(-1));
    viewport.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) {
        viewport.drag(event.movementX, event.movementY);
        this.draw();
      }
    });
    overview.addEventListener("click", (event) => {
      const { x, y, width, height } = this.timeline.scene.layers[viewport.layer];
      viewport.chosenCentre = { x: x + (width * event.offsetX) / overview.clientWidth, y: y + (height * event.offsetY) / overview.clientHeight };
      this.draw();
    });
  }

  /** @param {number} steps inwards */
  zoom(steps) {
    this.viewport.zoom *= ZOOM_STEP ** steps;
    this.draw();
  }

  /**
   * Moves the view by quarters of its size.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.viewport.drag((-right * this.viewport.canvas.clientWidth) / 4, (-down * this.viewport.canvas.clientHeight) / 4);
    this.draw();
  }

  /** @param {number} moment in frames */
  seek(moment) {
    this.timeline.seek(moment);
    this.viewport.chosenCentre = null;
    this.draw();
  }

  draw() {
    this.viewport.draw();
    const layer = this.timeline.scene.layers[this.viewport.layer];
    this.layers.options[0].text = this.viewport.chosenLayer === null ? `Follow: ${layer.name}` : "Follow";
    this.drawOverview(layer);
    this.timeline.gauges.forEach((gauge, i) => {
      this.values[i].textContent = digits.format(this.timeline.slots[i]);
      this.values[i].style.setProperty("--fill", `${(100 * this.timeline.slots[i]) / (gauge.full ?? 1)}%`);
    });
  }

  /**
   * Shows where the view lies in a layer that it does not hold whole.
   * @param {Layer} layer
   */
  drawOverview(layer) {
    const view = this.viewport.view;
    this.overview.hidden = view.width >= layer.width && view.height >= layer.height;
    this.viewport.canvas.classList.toggle("movable", !this.overview.hidden);
    if (this.overview.hidden) {
      return;
    }
    const [height, leastWidth] = [32, 24];
    this.overview.style.height = `${height}px`;
    this.overview.style.width = `clamp(${leastWidth}px, ${(height * layer.width) / layer.height}px, 100% - 36px)`;
    this.viewport.drawOverview(element(this.overview, "canvas", HTMLCanvasElement));
    const seen = this.viewport.visible();
    Object.assign(element(this.overview, "span", HTMLElement).style, {
      left: `${(100 * (seen.x - layer.x)) / layer.width}%`,
      top: `${(100 * (seen.y - layer.y)) / layer.height}%`,
      width: `${(100 * seen.width) / layer.width}%`,
      height: `${(100 * seen.height) / layer.height}%`,
    });
  }
}
