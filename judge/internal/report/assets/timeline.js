// Loads a scene and seeks to any frame of it. A frame is only differences to a row
// of numbers, so seeking is adding or subtracting them.
/* exported loadScene, Timeline */
"use strict";

/** A sprite's slots, in the order of Go's package game. */
const SLOT = { layer: 0, x: 1, y: 2, turn: 3, amount: 4, count: 5 };

/**
 * Loads one part of a scene: a script that leaves packed JSON on its own element.
 * @param {string} href
 * @returns {Promise<any>}
 */
async function loadPart(href) {
  const script = document.createElement("script");
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`the file ${href} is missing`));
    script.src = href;
    document.head.append(script);
  }).finally(() => script.remove());
  return unpack(script.dataset.packed ?? "");
}

/**
 * @param {string} packed JSON, in gzip and then in the base64 of addresses
 * @returns {Promise<any>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * @param {DOMStringMap} source the packed scene, or the addresses of its layers and of the rest
 * @returns {Promise<Scene>}
 */
async function loadScene(source) {
  if (source.packed) {
    return { layers: [], ...(await unpack(source.packed)) };
  }
  const [layers, run] = await Promise.all([loadPart(source.layers ?? ""), loadPart(source.run ?? "")]);
  return { ...run, layers: layers ?? [] };
}

/** The way that one sprite goes during a whole timeline. */
class Trail {
  /**
   * @param {Scene} scene
   * @param {number} index of the sprite
   * @param {number} length of the timeline
   */
  constructor(scene, index, length) {
    this.layers = scene.layers;
    this.index = index;
    this.sprite = (scene.sprites ?? [])[index];
    /** The layer, x and y after each frame. */
    this.places = new Int32Array(3 * (length + 1));
    /**
     * For each cell of a layer, the first frame that goes along the way to its
     * right, then the first that goes along the way below it; or 0.
     * @type {(Int32Array | undefined)[]}
     */
    this.firstUse = [];
  }

  /**
   * Tells whether the sprite went along the ground in a frame, or stood still.
   * @param {number} frame
   */
  walked(frame) {
    const p = this.places;
    const i = 3 * frame;
    const across = Math.abs(p[i + 1] - p[i - 2]);
    const down = Math.abs(p[i + 2] - p[i - 1]);
    return p[i] === p[i - 3] && across * down === 0 && across + down <= (this.sprite.stride ?? Infinity);
  }

  /**
   * Notes where the sprite is after a frame. Frames come in order.
   * @param {number} frame
   * @param {Float64Array} slots
   * @param {number} first its first slot
   */
  record(frame, slots, first) {
    const p = this.places;
    const i = 3 * frame;
    p[i] = slots[first + SLOT.layer];
    p[i + 1] = slots[first + SLOT.x];
    p[i + 2] = slots[first + SLOT.y];
    if (frame === 0 || !this.walked(frame)) {
      return;
    }
    const layer = this.layers[p[i]];
    const used = (this.firstUse[p[i]] ??= new Int32Array(2 * layer.width * layer.height));
    const cell = (Math.min(p[i + 2], p[i - 1]) - layer.y) * layer.width + Math.min(p[i + 1], p[i - 2]) - layer.x;
    for (let x = 0; x < Math.abs(p[i + 1] - p[i - 2]); x++) {
      used[2 * (cell + x)] ||= frame;
    }
    for (let y = 0; y < Math.abs(p[i + 2] - p[i - 1]); y++) {
      used[2 * (cell + y * layer.width) + 1] ||= frame;
    }
  }
}

/** A scene at one moment. */
class Timeline {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.sprites = scene.sprites ?? [];
    this.gauges = scene.gauges ?? [];
    this.changes = scene.frames ?? [];
    /** Where the changes of each frame start. */
    this.starts = [0];
    for (let at = 0; at < this.changes.length; this.starts.push(at)) {
      at += 1 + 2 * this.changes[at];
    }
    this.length = this.starts.length - 1;
    this.slots = Float64Array.from([
      ...this.gauges.map((gauge) => gauge.value),
      ...this.sprites.flatMap((s) => [s.layer ?? 0, s.x, s.y, s.turn ?? 0, s.amount ?? 0]),
    ]);
    /** The number of frames that the slots include. */
    this.frame = 0;
    /** The share of the last of them that is still to be seen. */
    this.lag = 0;
    this.trails = this.sprites.flatMap((sprite, i) => (sprite.trail ? [new Trail(scene, i, this.length)] : []));
    for (let frame = 0; frame <= this.length; frame++) {
      this.seek(frame);
      for (const trail of this.trails) {
        trail.record(frame, this.slots, this.firstSlot(trail.index));
      }
    }
    this.seek(0);
  }

  /** @param {number} sprite */
  firstSlot(sprite) {
    return this.gauges.length + SLOT.count * sprite;
  }

  /** @param {number} moment in frames; it may lie between two, or past the end */
  seek(moment) {
    const frame = Math.min(Math.ceil(moment), this.length);
    this.lag = Math.max(0, frame - moment);
    while (this.frame < frame) {
      this.apply(this.frame++, 1);
    }
    while (this.frame > frame) {
      this.apply(--this.frame, -1);
    }
  }

  /**
   * @param {number} index of the frame, from 0
   * @param {number} sign
   */
  apply(index, sign) {
    for (let at = this.starts[index] + 1; at < this.starts[index + 1]; at += 2) {
      this.slots[this.changes[at]] += sign * this.changes[at + 1];
    }
  }

  /**
   * Returns what the last frame added to a slot.
   * @param {number} slot
   */
  lastChange(slot) {
    for (let at = this.starts[this.frame - 1] + 1; at < this.starts[this.frame]; at += 2) {
      if (this.changes[at] === slot) {
        return this.changes[at + 1];
      }
    }
    return 0;
  }

  /**
   * Returns a sprite as it is now. One with a trail glides between frames.
   * @param {number} index
   * @returns {Sprite & {layer: number}}
   */
  sprite(index) {
    const first = this.firstSlot(index);
    const [layer, x, y, turn, amount] = this.slots.subarray(first, first + SLOT.count);
    const now = { ...this.sprites[index], layer, x, y, turn, amount };
    if (this.lag > 0 && this.trails.find((trail) => trail.index === index)?.walked(this.frame)) {
      const shortestTurn = ((this.lastChange(first + SLOT.turn) + 6) % 4) - 2;
      now.x -= this.lag * this.lastChange(first + SLOT.x);
      now.y -= this.lag * this.lastChange(first + SLOT.y);
      now.turn -= this.lag * shortestTurn;
    }
    return now;
  }

  /**
   * Returns the sprites that are to be seen in an area of a layer.
   * @param {number} layer
   * @param {Area} area
   */
  spritesIn(layer, area) {
    const seen = [];
    for (let i = 0; i < this.sprites.length; i++) {
      const first = this.firstSlot(i);
      const x = this.slots[first + SLOT.x] - area.x;
      const y = this.slots[first + SLOT.y] - area.y;
      const inside = this.sprites[i].trail || (x > -1 && x < area.width && y > -1 && y < area.height);
      if (inside && this.slots[first + SLOT.layer] === layer && this.slots[first + SLOT.amount] !== 0) {
        seen.push(this.sprite(i));
      }
    }
    return seen;
  }
}
