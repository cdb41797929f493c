// One run on the page: its viewport, with the tools, gauges and notes around it.
/* global SceneViewport */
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
   * @param {() => void} moved is called when the reader has changed the view
   */
  constructor(run, timeline, moved) {
    this.timeline = timeline;
    this.moved = moved;
    this.notes = timeline.scene.notes ?? [];
    /** The index of the note whose place is marked, or -1. */
    this.note = -1;
    this.root = element(document.importNode(element(document, "#run", HTMLTemplateElement).content, true), ".run", HTMLElement);
    this.viewport = new SceneViewport(element(this.root, ".viewport", HTMLCanvasElement), timeline);
    this.overview = element(this.root, ".overview", HTMLElement);
    this.layers = element(this.root, ".layer", HTMLSelectElement);
    this.values = timeline.gauges.map((gauge) => {
      const group = add(element(this.root, ".gauges", HTMLElement), "div");
      add(group, "dt", gauge.name);
      return Object.assign(add(group, "dd"), { className: gauge.full ? "filled" : "" });
    });
    this.finished = element(this.root, ".finished", HTMLElement);
    this.describe(run);
    this.showImages();
    this.listNotes();
    this.offerLayers();
    this.offerMoves();
  }

  /** @param {HTMLOptionElement} run */
  describe(run) {
    Object.assign(element(this.root, "h2 a", HTMLAnchorElement), { textContent: run.text }, run.dataset.href && { href: run.dataset.href });
    Object.assign(element(this.root, ".verdict", HTMLElement), { textContent: run.dataset.verdict, className: `verdict ${run.dataset.tone}` });
    element(this.root, ".result", HTMLElement).textContent = run.dataset.result ?? "";
    this.viewport.canvas.ariaLabel = `The run of ${run.text}`;
    this.finished.title = `This run ends with ${this.timeline.scene.unit ?? "frame"} ${digits.format(this.timeline.length)}`;
  }

  showImages() {
    for (const { name, source } of this.timeline.scene.images ?? []) {
      Object.assign(add(element(this.root, ".images", HTMLElement), "img"), { src: source, alt: `The picture ${name}, which the task drew of this run` });
    }
    for (const selector of [".picture", ".tools"]) {
      element(this.root, selector, HTMLElement).hidden = this.timeline.scene.layers.length === 0;
    }
  }

  listNotes() {
    this.notes.forEach((note, index) => {
      const item = Object.assign(add(element(this.root, ".notes", HTMLElement), "li"), { className: note.fault ? "bad" : "" });
      if (!note.cells) {
        item.textContent = note.text;
        return;
      }
      const button = Object.assign(add(item, "button", note.text), { title: "Show the place", ariaPressed: "false" });
      button.dataset.note = String(index);
      button.addEventListener("click", () => this.toggleNote(index));
    });
  }

  /**
   * Brings a note's place into view, or shows the whole picture again.
   * @param {number} index
   */
  toggleNote(index) {
    this.mark(index === this.note ? -1 : index);
    this.viewport.showMarked();
    this.viewport.canvas.scrollIntoView({ block: "nearest" });
    this.redraw();
  }

  /** @param {number} index of a note; any other number marks nothing */
  mark(index) {
    this.viewport.marked = this.notes[index]?.cells ?? [];
    this.note = this.viewport.marked.length > 0 ? index : -1;
    for (const button of this.root.querySelectorAll("[data-note]")) {
      button.ariaPressed = String(button.getAttribute("data-note") === String(this.note));
    }
  }

  /**
   * Adds to an address what the reader chose, as in a.layer=1&a.zoom=1.5&a.at=3,4.5&a.note=2.
   * @param {URLSearchParams} state
   * @param {string} id of the run in it
   */
  save(state, id) {
    const { chosenLayer, chosenCentre, zoom } = this.viewport;
    const choices = {
      layer: chosenLayer,
      zoom: zoom === 1 ? null : zoom,
      at: chosenCentre && `${chosenCentre.x},${chosenCentre.y}`,
      note: this.note < 0 ? null : this.note,
    };
    for (const [key, value] of Object.entries(choices)) {
      if (value !== null) {
        state.set(`${id}.${key}`, String(value));
      }
    }
  }

  /**
   * Takes over what save wrote, and passes over what makes no sense.
   * @param {URLSearchParams} state
   * @param {string} id
   */
  restore(state, id) {
    const numbers = (/** @type {string} */ key) => (state.get(`${id}.${key}`) ?? "").split(",").map(Number.parseFloat);
    const [[layer], [zoom], [x, y], [note]] = ["layer", "zoom", "at", "note"].map(numbers);
    if (this.timeline.scene.layers[layer]) {
      this.viewport.chosenLayer = layer;
      this.layers.value = String(layer);
    }
    this.viewport.zoom = zoom > 0 ? zoom : 1;
    this.viewport.chosenCentre = Number.isFinite(x + y) ? { x, y } : null;
    this.mark(note);
    this.draw();
  }

  offerLayers() {
    this.layers.hidden = this.timeline.scene.layers.length < 2;
    this.layers.append(new Option("Follow", ""), ...this.timeline.scene.layers.map((layer, i) => new Option(layer.name, String(i))));
    this.layers.addEventListener("change", () => {
      this.viewport.chosenLayer = this.layers.value ? Number(this.layers.value) : null;
      this.viewport.chosenCentre = null;
      this.redraw();
    });
  }

  offerMoves() {
    const { viewport, overview } = this;
    element(this.root, ".in", HTMLElement).addEventListener("click", () => this.zoom(1));
    element(this.root, ".out", HTMLElement).addEventListener("click", () => this.zoom(-1));
    /** @type {PointerEvent | null} the last event of a drag */
    let last = null;
    viewport.canvas.addEventListener("pointerdown", (event) => {
      if (event.isPrimary && event.button === 0 && !overview.hidden) {
        viewport.canvas.setPointerCapture(event.pointerId);
        last = event;
      }
    });
    viewport.canvas.addEventListener("lostpointercapture", () => (last = null));
    viewport.canvas.addEventListener("pointermove", (event) => {
      if (last?.pointerId === event.pointerId) {
        viewport.drag(event.clientX - last.clientX, event.clientY - last.clientY);
        last = event;
        this.redraw();
      }
    });
    overview.addEventListener("click", (event) => {
      const { x, y, width, height } = this.timeline.scene.layers[viewport.layer];
      viewport.chosenCentre = { x: x + (width * event.offsetX) / overview.clientWidth, y: y + (height * event.offsetY) / overview.clientHeight };
      this.redraw();
    });
  }

  /** @param {number} steps inwards */
  zoom(steps) {
    this.viewport.zoom *= ZOOM_STEP ** steps;
    this.redraw();
  }

  /**
   * Moves the view by quarters of its size.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.viewport.drag((-right * this.viewport.canvas.clientWidth) / 4, (-down * this.viewport.canvas.clientHeight) / 4);
    this.redraw();
  }

  /** @param {number} moment in frames */
  seek(moment) {
    this.timeline.seek(moment);
    this.viewport.chosenCentre = null;
    this.finished.hidden = this.timeline.length === 0 || moment < this.timeline.length;
    this.draw();
  }

  /** Draws what the reader has changed. */
  redraw() {
    this.draw();
    this.moved();
  }

  draw() {
    if (this.timeline.scene.layers.length === 0) {
      return;
    }
    this.viewport.draw();
    const layer = this.timeline.scene.layers[this.viewport.layer];
    this.layers.options[0].text = this.viewport.chosenLayer === null ? `${layer.name}, following` : "Follow";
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
