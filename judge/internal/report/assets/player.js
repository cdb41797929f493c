// Plays one or two runs on one clock. The address says what is shown:
// #a=ENTRY&b=ENTRY&frame=N, and for each run what RunView.save adds.
/* global loadScene, Timeline, RunView, element, digits */
"use strict";

/** The default speed is the slowest that ends within so many seconds. */
const LONGEST_PLAYBACK = 60;
/** In milliseconds. Safari refuses more than 100 changes of the address in 30 seconds. */
const ADDRESS_PAUSE = 350;

class Player {
  constructor() {
    this.choices = ["#a", "#b"].map((id) => element(document, id, HTMLSelectElement));
    this.area = element(document, "#runs", HTMLElement);
    this.notice = element(document, "#notice", HTMLElement);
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
    this.speedChosen = false;
    /** The timer of the next change of the address, or 0. */
    this.addressTimer = 0;
    this.addressWritten = -ADDRESS_PAUSE;
    this.choices[1].append(...[...this.choices[0].options].map((option) => option.cloneNode(true)));
    this.listen();
  }

  listen() {
    const redraw = () => this.views.forEach((view) => view.draw());
    const click = (/** @type {string} */ id, /** @type {() => void} */ action) => element(document, id, HTMLElement).addEventListener("click", action);
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => this.press(event));
    this.choices.forEach((choice) => choice.addEventListener("change", () => this.choose()));
    this.scrub.addEventListener("input", () => this.stopAt(this.scrub.valueAsNumber));
    this.speed.addEventListener("change", () => (this.speedChosen = true));
    click("#play", () => this.toggle());
    click("#back", () => this.step(-1));
    click("#forward", () => this.step(1));
    click("#copy", () => this.copyLink());
  }

  /** Shows what the address names. */
  open() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (this.loads > 0 && !wanted.has("a")) {
      return;
    }
    const unknown = [];
    for (const choice of this.choices) {
      const key = wanted.get(choice.id);
      const index = [...choice.options].findIndex((option) => option.value === key);
      choice.selectedIndex = Math.max(0, index);
      if (key && index < 0) {
        unknown.push(`“${key}”`);
      }
    }
    const shown = this.chosenRuns().map((run) => run.text).join(" and ");
    this.load(wanted, unknown.length === 0 ? "" : `This level has no replay of ${unknown.join(" or ")}, which the link names. You see ${shown} instead.`);
  }

  /** Shows the runs that the reader picked, at the same frame and from the same place. */
  async choose() {
    await this.load(this.state(), "");
    this.updateAddress();
  }

  chosenRuns() {
    return this.choices.filter((choice) => choice.value).map((choice) => choice.selectedOptions[0]);
  }

  /** Returns what is shown, as the address spells it. */
  state() {
    const state = new URLSearchParams(this.choices.filter((choice) => choice.value).map((choice) => [choice.id, choice.value]));
    state.set("frame", String(Math.ceil(this.moment)));
    this.views.forEach((view, i) => view.save(state, this.choices[i].id));
    return state;
  }

  link() {
    const fragment = String(this.state()).replaceAll("%7E", "~").replaceAll("%2C", ",");
    return new URL(`#${fragment}`, location.href).href;
  }

  /** Puts what is shown into the address: at once, or when the pause since the last time is over. */
  updateAddress() {
    const write = () => {
      this.addressTimer = 0;
      this.addressWritten = performance.now();
      history.replaceState(history.state, "", this.link());
    };
    const wait = this.addressWritten + ADDRESS_PAUSE - performance.now();
    if (this.area.ariaBusy === "true" || this.addressTimer) {
      return;
    }
    if (wait > 0) {
      this.addressTimer = setTimeout(write, wait);
    } else {
      write();
    }
  }

  async copyLink() {
    const [status, field] = [element(document, "#copied", HTMLElement), element(document, "#link", HTMLInputElement)];
    field.value = this.link();
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = "Copied";
      setTimeout(() => (status.textContent = ""), 3000);
    } catch {
      // A page that came over plain HTTP has no clipboard.
      field.hidden = false;
      field.select();
      status.textContent = "Copy this address:";
    }
  }

  /**
   * @param {URLSearchParams} state
   * @param {string} notice
   */
  async load(state, notice) {
    const load = ++this.loads;
    this.area.ariaBusy = "true";
    clearTimeout(this.addressTimer);
    this.addressTimer = 0;
    /** @type {RunView[]} */
    let views = [];
    try {
      const moved = () => this.updateAddress();
      views = await Promise.all(this.chosenRuns().map(async (run) => new RunView(run, new Timeline(await loadScene(run.dataset)), moved)));
    } catch (error) {
      notice = `This replay cannot be shown: ${error instanceof Error ? error.message : error}.`;
    }
    if (load !== this.loads) {
      return;
    }
    Object.assign(this.notice, { textContent: notice, hidden: !notice });
    this.mount(views);
    this.stopAt(Math.round(Number(state.get("frame"))) || 0);
    views.forEach((view, i) => view.restore(state, this.choices[i].id));
    // On a phone, two runs fill the screen.
    if (!notice && views.length > 1 && views[1].root.offsetTop > views[0].root.offsetTop) {
      this.area.scrollIntoView();
    }
    this.area.ariaBusy = "false";
  }

  /** @param {RunView[]} views */
  mount(views) {
    this.views = views;
    this.area.replaceChildren(...views.map((view) => view.root));
    this.length = Math.max(0, ...views.map((view) => view.timeline.length));
    this.scrub.max = String(this.length);
    if (!this.speedChosen) {
      const speeds = [...this.speed.options].map((option) => Number(option.value));
      this.speed.value = String(speeds.find((speed) => this.length / speed <= LONGEST_PLAYBACK) ?? speeds.at(-1));
    }
    for (const id of ["#controls", "#keys"]) {
      element(document, id, HTMLElement).hidden = this.length === 0;
    }
    element(document, "#legend", HTMLElement).textContent = views[0]?.timeline.scene.legend ?? "";
    this.counter.style.setProperty("--longest", `${0.9 * this.count(this.length).length}ch`);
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
    this.updateAddress();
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
    const ownUse = event.target instanceof Element && event.target.matches(event.key === " " ? "select, #link, button" : "select, #link");
    if (action && !ownUse && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}

new Player().open();
