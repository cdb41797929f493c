// Shows one layer of a timeline on a canvas. A layer that is too large to be seen
// whole is shown around the sprite that the view follows.
/* global Painter */
/* exported SceneViewport */
"use strict";

/** Sizes of a cell, in pixels. */
const CELL = { leastWhole: 14, following: 28, marked: 32, most: 72, leastGrid: 8 };
/** In pixels: the space around a layer, and what the numbers of its rows and columns add. */
const MARGIN = 10;
const RULER = 18;
/** In cells. */
const WIDEST_WHOLE = 40;
/** The number of frames of a trail that stand out as recent. */
const RECENT = 24;

class SceneViewport {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Timeline} timeline
   */
  constructor(canvas, timeline) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.timeline = timeline;
    // A wide layer is shown in part, and so has use for all the height that it can get.
    const aspects = timeline.scene.layers.map(({ width, height }) => (width > WIDEST_WHOLE ? 1 : (width + 1) / (height + 1)));
    canvas.style.setProperty("--aspect", String(Math.min(...aspects)));
    this.zoom = 1;
    /** @type {number | null} the layer that the reader chose */
    this.chosenLayer = null;
    /** @type {{x: number, y: number} | null} the centre that the reader chose */
    this.chosenCentre = null;
    /** @type {Cell[]} the cells to point out */
    this.marked = [];
    this.margin = timeline.scene.numbered ? MARGIN + RULER : MARGIN;
    // As last drawn.
    this.layer = 0;
    this.cell = 1;
    this.view = { x: 0, y: 0, width: 1, height: 1 };
  }

  /** Sets the layer, the size of a cell and the area in view. */
  aim() {
    const followed = this.timeline.trails.length > 0 ? this.timeline.sprite(this.timeline.trails[0].index) : null;
    this.layer = this.chosenLayer ?? followed?.layer ?? 0;
    const layer = this.timeline.scene.layers[this.layer];
    const { clientWidth, clientHeight } = this.canvas;
    const whole = Math.min((clientWidth - 2 * this.margin) / layer.width, (clientHeight - 2 * this.margin) / layer.height, CELL.most);
    const usual = followed && whole < CELL.leastWhole ? CELL.following : whole;
    // What the reader chose is rounded, so that a short address gives the very same picture.
    const short = (/** @type {number} */ value) => Number(value.toFixed(3));
    this.zoom = short(Math.min(Math.max(usual * this.zoom, whole), CELL.most) / usual);
    this.cell = usual * this.zoom;
    this.chosenCentre &&= { x: short(this.chosenCentre.x), y: short(this.chosenCentre.y) };

    const centre = this.chosenCentre ?? (followed?.layer === this.layer ? followed : layer);
    const margin = this.margin / this.cell;
    /** @type {(wanted: number, seen: number, from: number, size: number) => number} */
    const start = (wanted, seen, from, size) =>
      seen >= size + 2 * margin ? from + (size - seen) / 2 : Math.min(Math.max(wanted + 0.5 - seen / 2, from - margin), from + size + margin - seen);
    const [width, height] = [clientWidth / this.cell, clientHeight / this.cell];
    this.view = { x: start(centre.x, width, layer.x, layer.width), y: start(centre.y, height, layer.y, layer.height), width, height };
  }

  /**
   * Moves the picture.
   * @param {number} right in pixels
   * @param {number} down in pixels
   */
  drag(right, down) {
    const { x, y, width, height } = this.view;
    this.chosenCentre = { x: x + width / 2 - 0.5 - right / this.cell, y: y + height / 2 - 0.5 - down / this.cell };
  }

  /** Centres the marked cells, as large as they fit. Without any, the view is the usual one again. */
  showMarked() {
    this.zoom = 1;
    this.chosenCentre = null;
    if (this.marked.length === 0) {
      return;
    }
    this.aim();
    const [xs, ys] = [this.marked.map((cell) => cell.x), this.marked.map((cell) => cell.y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const fitting = Math.min(this.canvas.clientWidth / (right - left + 5), this.canvas.clientHeight / (bottom - top + 5));
    this.zoom = Math.max(1, Math.min(fitting, CELL.marked) / this.cell);
    this.chosenCentre = { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  /** Returns the whole cells of the layer that are in view, and one more all round. */
  visible() {
    const layer = this.timeline.scene.layers[this.layer];
    const x = Math.max(layer.x, Math.floor(this.view.x) - 1);
    const y = Math.max(layer.y, Math.floor(this.view.y) - 1);
    const right = Math.min(layer.x + layer.width, Math.ceil(this.view.x + this.view.width) + 1);
    const bottom = Math.min(layer.y + layer.height, Math.ceil(this.view.y + this.view.height) + 1);
    return { x, y, width: right - x, height: bottom - y };
  }

  draw() {
    this.aim();
    clear(this.context, Math.round(this.canvas.clientWidth * devicePixelRatio), Math.round(this.canvas.clientHeight * devicePixelRatio));
    const scale = this.cell * devicePixelRatio;
    this.context.setTransform(scale, 0, 0, scale, -this.view.x * scale, -this.view.y * scale);

    const painter = new Painter(this.context, this.cell);
    const area = this.visible();
    this.drawGround(painter, area);
    for (const trail of this.timeline.trails) {
      this.context.save();
      this.context.fillStyle = this.context.strokeStyle = painter.colour(`color-${trail.sprite.color}`);
      this.drawWays(trail, area);
      this.drawRecent(trail);
      this.context.restore();
    }
    for (const shape of this.timeline.scene.layers[this.layer].shapes ?? []) {
      if (touches(shape, area)) {
        painter.draw(shape);
      }
    }
    this.timeline.spritesIn(this.layer, area).forEach((sprite) => painter.draw(sprite));
    this.marked.forEach(({ x, y }) => painter.draw({ kind: "highlight", color: "gold", x, y }));
    if (this.timeline.scene.numbered) {
      this.drawRulers(painter, area);
    }
  }

  /**
   * Numbers the columns above the picture and the rows at its left, as closely as the numbers fit.
   * @param {Painter} painter
   * @param {Area} area
   */
  drawRulers(painter, area) {
    const { context, view, cell } = this;
    const size = RULER + 4;
    const [left, top] = [Math.max(size, (area.x - view.x) * cell), Math.max(size, (area.y - view.y) * cell)];
    const every = [1, 2, 5, 10, 20, 50].find((cells) => cells * cell >= size) ?? 100;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.fillStyle = painter.colour("card");
    context.fillRect(0, 0, this.canvas.clientWidth, size);
    context.fillRect(0, 0, size, this.canvas.clientHeight);
    context.fillStyle = painter.colour("faint");
    context.font = `11px ${painter.style.fontFamily}`;
    for (let x = every * Math.ceil(area.x / every); x < area.x + area.width; x += every) {
      const at = (x + 0.5 - view.x) * cell;
      if (at > size) {
        context.fillText(String(x), at, top - 7);
      }
    }
    for (let y = every * Math.ceil(area.y / every); y < area.y + area.height; y += every) {
      const at = (y + 0.5 - view.y) * cell;
      if (at > size) {
        context.fillText(String(y), left - size / 2, at + 4);
      }
    }
  }

  /**
   * @param {Painter} painter
   * @param {Area} area
   */
  drawGround(painter, { x, y, width, height }) {
    this.context.fillStyle = painter.colour("ground");
    this.context.fillRect(x, y, width, height);
    if (this.cell < CELL.leastGrid) {
      return;
    }
    const hair = 1 / this.cell;
    this.context.fillStyle = painter.colour("grid");
    for (let column = x; column <= x + width; column++) {
      this.context.fillRect(column - hair / 2, y, hair, height);
    }
    for (let row = y; row <= y + height; row++) {
      this.context.fillRect(x, row - hair / 2, width, hair);
    }
  }

  /**
   * Draws every way that a sprite has gone before this frame.
   * @param {Trail} trail
   * @param {Area} area
   */
  drawWays(trail, area) {
    const layer = this.timeline.scene.layers[this.layer];
    const used = trail.firstUse[this.layer] ?? [];
    const half = Math.max(0.06, 0.5 / this.cell);
    this.context.globalAlpha = 0.28;
    for (let y = area.y; y < area.y + area.height; y++) {
      for (let x = area.x; x < area.x + area.width; x++) {
        for (let down = 0; down < 2; down++) {
          const first = used[2 * ((y - layer.y) * layer.width + x - layer.x) + down];
          if (first > 0 && first <= this.timeline.frame - this.timeline.lag) {
            this.context.fillRect(x + 0.5 - half * down, y + 0.5 - half * (1 - down), down ? 2 * half : 1, down ? 1 : 2 * half);
          }
        }
      }
    }
    this.context.lineWidth = 2 * half;
  }

  /**
   * Draws a sprite's last moves, the newest strongest.
   * @param {Trail} trail
   */
  drawRecent(trail) {
    this.context.lineCap = "butt";
    /** @type {{x: number, y: number}} */
    let to = this.timeline.sprite(trail.index);
    for (let age = 0; age < Math.min(RECENT, this.timeline.frame); age++) {
      const frame = this.timeline.frame - age;
      const [layer, x, y] = trail.places.subarray(3 * (frame - 1));
      if (layer === this.layer && trail.walked(frame) && (x !== to.x || y !== to.y)) {
        this.context.beginPath();
        this.context.moveTo(x + 0.5, y + 0.5);
        this.context.lineTo(to.x + 0.5, to.y + 0.5);
        this.context.globalAlpha = 0.6 * (1 - age / RECENT);
        this.context.stroke();
      }
      to = { x, y };
    }
  }

  /**
   * Draws the whole layer at a pixel a cell, with the cells that trails have reached.
   * @param {HTMLCanvasElement} canvas
   */
  drawOverview(canvas) {
    const { width, height } = this.timeline.scene.layers[this.layer];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const pixels = new Uint8ClampedArray(4 * width * height);
    for (const trail of this.timeline.trails) {
      const used = trail.firstUse[this.layer] ?? [];
      for (let way = 0; way < used.length; way++) {
        if (used[way] > 0 && used[way] <= this.timeline.frame) {
          const cell = way >> 1;
          pixels[4 * cell + 3] = pixels[4 * (cell + (way & 1 ? width : 1)) + 3] = 180;
        }
      }
    }
    clear(context, width, height);
    context.putImageData(new ImageData(pixels, width, height), 0, 0);
    context.globalCompositeOperation = "source-in";
    context.fillStyle = new Painter(context, 1).colour(`color-${this.timeline.trails[0]?.sprite.color ?? "plain"}`);
    context.fillRect(0, 0, width, height);
  }
}

/**
 * Empties a canvas and gives it a size, in pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number} height
 */
function clear(context, width, height) {
  if (context.canvas.width !== width || context.canvas.height !== height) {
    Object.assign(context.canvas, { width, height });
  }
  context.resetTransform();
  context.clearRect(0, 0, width, height);
}

/**
 * @param {Shape} shape
 * @param {Area} area
 */
function touches({ x, y, dx = 0, dy = 0 }, area) {
  return (
    Math.max(x, x + dx) >= area.x && Math.min(x, x + dx) <= area.x + area.width &&
    Math.max(y, y + dy) >= area.y && Math.min(y, y + dy) <= area.y + area.height
  );
}
