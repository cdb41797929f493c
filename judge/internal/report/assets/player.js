// Plays one or two runs on one clock. The address says what is shown:
// #a=ENTRY&b=ENTRY&frame=N.
/* global loadScene, Film, Pane, part, digits */
"use strict";

class Player {
  constructor() {
    this.choices = ["#a", "#b"].map((id) => part(document, id, HTMLSelectElement));
    this.area = part(document, "#panes", HTMLElement);
    this.failure = part(document, "#failure", HTMLElement);
    this.playButton = part(document, "#play", HTMLElement);
    this.scrub = part(document, "#scrub", HTMLInputElement);
    this.speed = part(document, "#speed", HTMLSelectElement);
    this.counter = part(document, "#counter", HTMLElement);
    /** @type {Pane[]} */
    this.panes = [];
    this.length = 0;
    /** In frames; between two while it plays. */
    this.moment = 0;
    /** The animation frame that is asked for, or 0 while it stands still. */
    this.playing = 0;
    /** Counts the loads, so that a slow one cannot replace a later one. */
    this.loads = 0;
    this.choices[1].append(...[...this.choices[0].options].map((option) => option.cloneNode(true)));
    this.listen();
  }

  listen() {
    const redraw = () => this.panes.forEach((pane) => pane.draw());
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => this.press(event));
    this.choices.forEach((choice) => choice.addEventListener("change", () => this.remember().load()));
    this.playButton.addEventListener("click", () => this.toggle());
    this.scrub.addEventListener("input", () => this.stopAt(this.scrub.valueAsNumber));
    this.scrub.addEventListener("change", () => this.remember());
    part(document, "#back", HTMLElement).addEventListener("click", () => this.step(-1));
    part(document, "#forward", HTMLElement).addEventListener("click", () => this.step(1));
  }

  /** Shows what the address names. */
  open() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (this.loads > 0 && !wanted.has("a")) {
      return;
    }
    for (const choice of this.choices) {
      choice.selectedIndex = Math.max(0, [...choice.options].findIndex((option) => option.value === wanted.get(choice.id)));
    }
    this.moment = Math.round(Number(wanted.get("frame"))) || 0;
    this.load();
  }

  /** Puts what is shown into the address. */
  remember() {
    const [a, b] = this.choices.map((choice) => choice.value);
    history.replaceState(null, "", `#a=${a}${b && `&b=${b}`}&frame=${Math.ceil(this.moment)}`);
    return this;
  }

  async load() {
    const load = ++this.loads;
    this.area.ariaBusy = "true";
    const runs = this.choices.filter((choice) => choice.value).map((choice) => choice.selectedOptions[0]);
    /** @type {Pane[]} */
    let panes = [];
    let failure = "";
    try {
      panes = await Promise.all(runs.map(async (run) => new Pane(run, new Film(await loadScene(run.dataset)))));
    } catch (error) {
      failure = `This replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
    }
    if (load === this.loads) {
      Object.assign(this.failure, { textContent: failure, hidden: !failure });
      this.mount(panes);
      this.area.ariaBusy = "false";
    }
  }

  /** @param {Pane[]} panes */
  mount(panes) {
    if (this.panes.length === 0 && panes.length > 0) {
      const frames = panes[0].film.length;
      this.speed.selectedIndex = Number(frames > 100) + Number(frames > 1000);
    }
    this.panes = panes;
    this.area.replaceChildren(...panes.map((pane) => pane.root));
    this.length = Math.max(0, ...panes.map((pane) => pane.film.length));
    this.scrub.max = String(this.length);
    for (const id of ["#controls", "#keys"]) {
      part(document, id, HTMLElement).hidden = this.length === 0;
    }
    part(document, "#legend", HTMLElement).textContent = panes[0]?.film.scene.legend ?? "";
    this.counter.style.setProperty("--longest", `${0.9 * this.count(this.length).length}ch`);
    this.stopAt(Math.ceil(this.moment));
  }

  /** @param {number} frame */
  count(frame) {
    const unit = this.panes[0]?.film.scene.unit ?? "frame";
    return `${unit} ${digits.format(frame)} of ${digits.format(this.length)}`;
  }

  /** @param {number} moment */
  show(moment) {
    this.moment = Math.min(Math.max(moment, 0), this.length);
    this.panes.forEach((pane) => pane.seek(this.moment));
    this.scrub.valueAsNumber = Math.ceil(this.moment);
    this.scrub.ariaValueText = this.counter.textContent = this.count(Math.ceil(this.moment));
  }

  /** @param {number} frame */
  stopAt(frame) {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.playButton.ariaLabel = "Play";
    this.show(frame);
  }

  /** @param {number} frames */
  step(frames) {
    this.stopAt(Math.ceil(this.moment) + frames);
  }

  toggle() {
    if (this.playing) {
      this.step(0);
      this.remember();
      return;
    }
    if (this.moment === this.length) {
      this.show(0);
    }
    this.playButton.ariaLabel = "Pause";
    let before = performance.now();
    const advance = () => {
      // A tab that was out of sight goes on from where it was.
      const longestGap = 0.25;
      const now = performance.now();
      this.show(this.moment + Math.min((now - before) / 1000, longestGap) * Number(this.speed.value));
      before = now;
      this.playing = requestAnimationFrame(advance);
      if (this.moment === this.length) {
        this.step(0);
      }
    };
    this.playing = requestAnimationFrame(advance);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.stopAt(0),
      End: () => this.stopAt(this.length),
      "+": () => this.panes.forEach((pane) => pane.zoom(1)),
      "-": () => this.panes.forEach((pane) => pane.zoom(-1)),
      ShiftArrowLeft: () => this.panes.forEach((pane) => pane.pan(-1, 0)),
      ShiftArrowRight: () => this.panes.forEach((pane) => pane.pan(1, 0)),
      ShiftArrowUp: () => this.panes.forEach((pane) => pane.pan(0, -1)),
      ShiftArrowDown: () => this.panes.forEach((pane) => pane.pan(0, 1)),
    };
    const action = (event.shiftKey && actions[`Shift${event.key}`]) || actions[event.key];
    const ownUse = event.target instanceof HTMLSelectElement || (event.key === " " && event.target instanceof HTMLButtonElement);
    if (action && !ownUse && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}

new Player().open();
