// Draws the shapes of a scene. One unit is a cell, and the origin is the centre
// of the shape's own cell.
/* exported Painter */
"use strict";

const FULL_TURN = 2 * Math.PI;
/** The least size of a cell, in pixels, at which a label can be read. */
const LEGIBLE = 13;
/** Labels are scaled from this, since browsers round a font that is a fraction of a pixel high. */
const FONT_SIZE = 20;
/** For marks on a bright color, in either theme. */
const DARK = "#2a2110";

class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} cell its size in pixels
   */
  constructor(context, cell) {
    this.context = context;
    this.cell = cell;
    this.style = getComputedStyle(context.canvas);
    /** @type {Record<string, string>} */
    this.colours = {};
    /** The color that the context holds between shapes. */
    this.edgeColor = "";
    context.lineCap = context.lineJoin = "round";
    context.textAlign = "center";
    context.font = `600 ${FONT_SIZE}px ${this.style.fontFamily}`;
  }

  /** @param {string} name of a colour in the style sheet */
  colour(name) {
    return (this.colours[name] ??= this.style.getPropertyValue(`--${name}`));
  }

  /** @param {Shape} shape */
  draw(shape) {
    const context = this.context;
    if (shape.kind === "edge") {
      this.edge(shape);
      return;
    }
    context.save();
    context.translate(shape.x + 0.5, shape.y + 0.5);
    context.fillStyle = context.strokeStyle = this.colour(`color-${shape.color}`);
    context.beginPath();
    KINDS[shape.kind](this, shape);
    context.restore();
  }

  /**
   * Edges come by the thousand, so each is one rectangle and no path.
   * @param {Shape} shape
   */
  edge({ color, x, y, dx = 0, dy = 0 }) {
    const width = this.visibleWidth(0.1);
    if (color !== this.edgeColor) {
      this.edgeColor = color;
      this.context.fillStyle = this.colour(`color-${color}`);
    }
    this.context.fillRect(x - width / 2, y - width / 2, dx + width, dy + width);
  }

  /** @param {number} width in cells; small cells get a wider line, or it would fade away */
  visibleWidth(width) {
    return Math.max(width, Math.min(0.3, 1 / this.cell));
  }

  /** @param {number} width in cells */
  stroke(width) {
    this.context.lineWidth = this.visibleWidth(width);
    this.context.stroke();
  }

  /**
   * Fills the path with a pale form of its color.
   * @param {number} strength from 0 to 1
   */
  tint(strength) {
    this.context.globalAlpha = strength;
    this.context.fill();
    this.context.globalAlpha = 1;
  }

  /** Covers what lies beneath the path. */
  cover() {
    this.context.save();
    this.context.fillStyle = this.colour("card");
    this.context.fill();
    this.context.restore();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   * @param {string} [colour]
   */
  dot(x, y, radius, colour) {
    this.context.fillStyle = colour ?? this.context.fillStyle;
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, FULL_TURN);
    this.context.fill();
  }

  /** @param {number[][]} corners */
  polygon(corners) {
    corners.forEach(([x, y]) => this.context.lineTo(x, y));
    this.context.closePath();
  }

  /**
   * Draws a line to a shape's other end, shifted sideways.
   * @param {Shape} shape
   * @param {number[]} shifts
   */
  lines({ dx = 0, dy = 0 }, shifts) {
    const length = Math.hypot(dx, dy) || 1;
    for (const shift of shifts) {
      const [x, y] = [(-dy / length) * shift, (dx / length) * shift];
      this.context.moveTo(x, y);
      this.context.lineTo(x + dx, y + dy);
    }
    this.stroke(0.07);
  }

  /**
   * @param {string | undefined} text
   * @param {number} size in cells
   * @param {string} [colour]
   */
  label(text, size, colour) {
    if (!text || this.cell < LEGIBLE) {
      return;
    }
    this.context.scale(size / FONT_SIZE, size / FONT_SIZE);
    this.context.fillStyle = colour ?? this.context.strokeStyle;
    this.context.fillText(text, 0, 0.36 * FONT_SIZE, (0.56 * FONT_SIZE) / size);
  }
}

/** @type {Record<string, (painter: Painter, shape: Shape) => void>} */
const KINDS = {
  link: (p, shape) => p.lines(shape, [0]),
  "double-link": (p, shape) => p.lines(shape, [-0.1, 0.1]),
  highlight(p) {
    p.context.arc(0, 0, Math.max(0.7, 9 / p.cell), 0, FULL_TURN);
    p.tint(0.2);
    p.stroke(0.12);
  },
  tile(p) {
    p.context.roundRect(-0.47, -0.47, 0.94, 0.94, 0.14);
    p.context.fill();
  },
  disc(p, shape) {
    p.dot(0, 0, 0.35);
    p.label(shape.label, 0.42, p.colour("ground"));
  },
  ring(p, shape) {
    p.context.arc(0, 0, 0.42, 0, FULL_TURN);
    p.tint(0.14);
    p.stroke(0.07);
    p.label(shape.label, 0.42);
  },
  badge(p, shape) {
    p.context.arc(0, 0, 0.42, 0, FULL_TURN);
    p.cover();
    p.tint(0.1);
    p.stroke(0.055);
    p.label(shape.label, 0.5);
  },
  diamond(p, shape) {
    p.polygon([[0, -0.4], [0.4, 0], [0, 0.4], [-0.4, 0]]);
    p.cover();
    p.tint(0.2);
    p.stroke(0.06);
    p.label(shape.label, 0.36);
  },
  house(p) {
    p.polygon([[0, -0.48], [0.4, -0.18], [0.4, 0.39], [-0.4, 0.39], [-0.4, -0.18]]);
    p.context.fill();
    p.stroke(0.06);
  },
  heap(p, { amount = 0 }) {
    p.dot(0, 0, Math.min(0.32, 0.22 + 0.016 * Math.sqrt(amount)));
    if (p.cell > 2 * LEGIBLE) {
      p.label(amount < 1000 ? String(amount) : `${Math.floor(amount / 1000)}k`, 0.31, DARK);
    }
  },
  runner(p, { turn = 0 }) {
    const size = Math.max(1.1, LEGIBLE / p.cell);
    p.context.rotate((turn * FULL_TURN) / 4);
    p.context.scale(size, size);
    p.context.ellipse(0, 0.08, 0.28, 0.32, 0, 0, FULL_TURN);
    p.context.strokeStyle = p.colour("ground");
    p.stroke(0.08);
    p.context.fill();
    p.dot(0, -0.16, 0.23);
    p.dot(0, -0.28, 0.11, "#ffe6cf");
    for (const side of [-1, 1]) {
      p.dot(side * 0.2, -0.06, 0.085, "#8f4613");
      p.dot(side * 0.11, -0.21, 0.038, DARK);
    }
    p.dot(0, -0.38, 0.04, "#b3402f");
  },
};
