// Plays one or two runs on one clock. The address says what is shown:
// #a=ENTRY&b=ENTRY&frame=N.
/* global loadScene, Timeline, RunView, element, digits */
"use strict";

class Player {
  constructor() {
    this.choices = ["#a", "#b"].map((id) => element(document, id, HTMLSelectElement));
    this.area = element(document, "#runs", HTMLElement);
    this.failure = element(document, "#failure", HTMLElement);
    this.playButton = element(document, "#play", HTMLElement);
    this.scrub = element(document, "#scrub", HTMLInputElement);
    this.speed = element(document, "#speed", HTMLSelectElement);
    this.counter = element(document, "#counter", HTMLElement);
    /** @type {RunView[]} */
    this.views = [];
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
    const redraw = () => this.views.forEach((view) => view.draw());
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => this.press(event));
    this.choices.forEach((choice) => choice.addEventListener("change", () => this.remember().load()));
    this.playButton.addEventListener("click", () => this.toggle());
    this.scrub.addEventListener("input", () => this.stopAt(this.scrub.valueAsNumber));
    this.scrub.addEventListener("change", () => this.remember());
    element(document, "#back", HTMLElement).addEventListener("click", () => this.step(-1));
    element(document, "#forward", HTMLElement).addEventListener("click", () => this.step(1));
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
    /** @type {RunView[]} */
    let views = [];
    let failure = "";
    try {
      views = await Promise.all(runs.map(async (run) => new RunView(run, new Timeline(await loadScene(run.dataset)))));
    } catch (error) {
      failure = `This replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
    }
    if (load === this.loads) {
      Object.assign(this.failure, { textContent: failure, hidden: !failure });
      this.mount(views);
      this.area.ariaBusy = "false";
    }
  }

  /** @param {RunView[]} views */
  mount(views) {
    if (this.views.length === 0 && views.length > 0) {
      const frames = views[0].timeline.length;
      this.speed.selectedIndex = Number(frames > 100) + Number(frames > 1000);
    }
    this.views = views;
    this.area.replaceChildren(...views.map((view) => view.root));
    this.length = Math.max(0, ...views.map((view) => view.timeline.length));
    this.scrub.max = String(this.length);
    for (const id of ["#controls", "#keys"]) {
      element(document, id, HTMLElement).hidden = this.length === 0;
    }
    element(document, "#legend", HTMLElement).textContent = views[0]?.timeline.scene.legend ?? "";
    this.counter.style.setProperty("--longest", `${0.9 * this.count(this.length).length}ch`);
    this.stopAt(Math.ceil(this.moment));
  }

  /** @param {number} frame */
  count(frame) {
    const unit = this.views[0]?.timeline.scene.unit ?? "frame";
    return `${unit} ${digits.format(frame)} of ${digits.format(this.length)}`;
  }

  /** @param {number} moment */
  show(moment) {
    this.moment = Math.min(Math.max(moment, 0), this.length);
    this.views.forEach((view) => view.seek(this.moment));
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
      "+": () => this.views.forEach((view) => view.zoom(1)),
      "-": () => this.views.forEach((view) => view.zoom(-1)),
      ShiftArrowLeft: () => this.views.forEach((view) => view.pan(-1, 0)),
      ShiftArrowRight: () => this.views.forEach((view) => view.pan(1, 0)),
      ShiftArrowUp: () => this.views.forEach((view) => view.pan(0, -1)),
      ShiftArrowDown: () => this.views.forEach((view) => view.pan(0, 1)),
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
