// A scene, as Go's package game writes it. The fields are explained there.

interface Shape {
  kind: string;
  color: string;
  x: number;
  y: number;
  dx?: number;
  dy?: number;
  label?: string;
  turn?: number;
  amount?: number;
}

interface Sprite extends Shape {
  layer?: number;
  trail?: boolean;
  stride?: number;
}

interface Cell {
  x: number;
  y: number;
}

/** A rectangle, measured in cells. */
interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Layer extends Area {
  name?: string;
  shapes?: Shape[];
}

interface Scene {
  layers: Layer[];
  sprites?: Sprite[];
  gauges?: { name: string; value: number; full?: number }[];
  frames?: number[];
  unit?: string;
  legend?: string;
  notes?: { text: string; fault?: boolean; cells?: Cell[] }[];
  images?: { name: string; source: string }[];
  numbered?: boolean;
}
