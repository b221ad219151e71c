/** What an input holds. A trigger reads as false, and an input with no value as null. */
export type Value = boolean | number | string | null;

export type Point = [x: number, y: number];

/** Straight red, green, blue and alpha, from 0 to 1. */
export type Color = [r: number, g: number, b: number, a: number];

/** Takes (p, q) to (a·p + b·q + x, c·p + d·q + y). */
export type Transform = [a: number, b: number, c: number, d: number, x: number, y: number];

export interface Rect {
  min: Point;
  max: Point;
}

/** The rectangle that a document is framed in, in pixels with y down. */
export interface Artboard {
  size: Point;
  /** Where on it the skeleton's (0, 0) lies. */
  origin: Point;
  background: Color | null;
}

/** A fault in a document. */
export interface Finding {
  severity: 'warning' | 'error';
  /** Its kind, such as `unknown-reference`. */
  code: string;
  /** Only a check works it out, and only in a text file. */
  line: number | null;
  /** Where it is, what is wrong, and what to do. */
  message: string;
}

export interface InputInfo {
  name: string;
  type: 'bool' | 'number' | 'string' | 'trigger';
  default: Value;
}

export interface MachineInfo {
  name: string;
  inputs: InputInfo[];
}

/** What a keyboard and a screen reader should offer. */
export type Control = { listener: string; label: string } & (
  | { role: 'button' }
  | { role: 'switch'; input: string }
  | { role: 'slider'; input: string; min: number; max: number; step: number | null }
);

export interface Texture {
  name: string;
  /** A path or a URL, or else rows of RGBA bytes. */
  source: string | Uint8Array;
  size: Point;
  premultiplied: boolean;
  smoothMin: boolean;
  smoothMag: boolean;
  /** Null if it has no mipmaps. */
  smoothMipmap: boolean | null;
  /** For u and v: 0 clamps, 1 repeats and 2 mirrors. */
  wrap: [number, number];
}

export interface Font {
  family: string;
  source: string;
  weight: number;
  italic: boolean;
}

export interface SoundBank {
  volume: number;
  muted: boolean;
  assets: { id: string; source: string }[];
  buses: { id: string; name: string; volume: number; muted: boolean }[];
}

export interface BoundingBox {
  slot: string;
  attachment: string;
  polygon: Point[];
}

export interface Track {
  track: number;
  /** Null while the track fades out. */
  animation: string | null;
  time: number;
  loop: boolean;
}

/** An animation, a listener or a script raised an event. */
export interface EventNotice {
  kind: 'event';
  name: string;
  id: string;
  time: number;
  int: number;
  float: number;
  string: string;
  animation: string | null;
}

/** A layer entered a state. */
export interface StateNotice {
  kind: 'state';
  layer: string;
  from: string | null;
  to: string;
}

/** An input took another value, or was fired. */
export interface InputNotice {
  kind: 'input';
  name: string;
  value: Value;
  fired: boolean;
}

/** An animation reached its end, or the end of a cycle, on a track or in a layer. */
export interface CompleteNotice {
  kind: 'complete';
  animation: string;
  track: number | null;
  layer: string | null;
}

export interface PlayCommand {
  kind: 'audio';
  type: 'play';
  id: number;
  sound: string;
  asset: string;
  bus: string | null;
  volume: number;
  rate: number;
  loop: boolean;
  pan: number;
  fadeIn: number;
  source: string;
}

export type AudioCommand =
  | PlayCommand
  | { kind: 'audio'; type: 'stop'; id: number; fade: number }
  | { kind: 'audio'; type: 'fade'; id: number; volume: number; duration: number }
  | { kind: 'audio'; type: 'mix'; bus: string | null; muted: boolean };

/** Something that happened in a player. */
export type Notice =
  | EventNotice
  | StateNotice
  | InputNotice
  | CompleteNotice
  | AudioCommand
  | { kind: 'start'; animation: string; track: number }
  | { kind: 'log'; script: string; message: string }
  | { kind: 'error'; script: string; message: string }
  | { kind: 'dropped'; count: number };
