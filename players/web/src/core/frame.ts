// Reads the table that `runtime/src/frame.rs` writes.

import type { Color, Transform } from './types.js';

/** Bytes from one vertex to the next: x, y, u and v as floats, then its colour and its dark colour as four bytes each. */
export const VERTEX_BYTES = 24;

export const BLEND_MODES = ['normal', 'additive', 'multiply', 'screen'] as const;

/** A polygon that hides what lies outside it. */
export interface Mask {
  /** While this stays the same from batch to batch, so does the mask. */
  id: number;
  /** An x and a y for each corner. */
  polygon: Float32Array;
  /** The triangles of the area that it covers. */
  indices: Uint16Array;
  /** Whether it hides that area instead. */
  inverse: boolean;
}

/** All that the picture of a text depends on. */
export interface TextLook {
  content: string;
  font: string;
  size: number;
  weight: number;
  /** 0 is left, 1 centre and 2 right. */
  align: number;
  width: number;
  fill: Color;
  outline: Color | null;
  outlineWidth: number;
}

export interface Text {
  look: TextLook;
  /** From the text's box, which is centred on the origin with y up. */
  transform: Transform;
  tint: Color;
}

/** One draw call: a text, or else triangles. */
export interface Batch {
  blend: (typeof BLEND_MODES)[number];
  mask: Mask | null;
  text: Text | null;
  /** An index into the document's textures, or null for opaque white. */
  texture: number | null;
  /** What its indices count from. */
  firstVertex: number;
  firstIndex: number;
  indexCount: number;
}

/** What a player shows. Its arrays lie in the runtime's memory, and hold only until the next call on any player. */
export interface Frame {
  /** Six words to a vertex. */
  vertices: Float32Array;
  indices: Uint16Array;
  batches: Batch[];
}

const HEADER_WORDS = 5;
const BATCH_WORDS = 11;
const WHITE = 2 ** 32 - 1;
const TEXT = WHITE - 1;

/** The view of each memory, which is too slow to make on every frame. */
const views = new WeakMap<ArrayBuffer, Uint32Array>();

export function readFrame(memory: ArrayBuffer, address: number, texts: Text[]): Frame {
  if (!views.has(memory)) views.set(memory, new Uint32Array(memory));
  const words = views.get(memory)!;
  const table = address >>> 2;
  const floats = (at: number, each: number) => new Float32Array(memory, words[at], words[at + 1]! * each);
  const indices = (at: number) => new Uint16Array(memory, words[at], words[at + 1]);

  const batches: Batch[] = [];
  for (let at = table + HEADER_WORDS; batches.length < words[table + 4]!; at += BATCH_WORDS) {
    const texture = words[at + 1]!;
    const id = words[at + 5]!;
    batches.push({
      blend: BLEND_MODES[words[at]!]!,
      mask: id ? { id, inverse: words[at + 6] === 1, polygon: floats(at + 7, 2), indices: indices(at + 9) } : null,
      text: texture === TEXT ? texts.shift()! : null,
      texture: texture < TEXT ? texture : null,
      firstVertex: words[at + 2]!,
      firstIndex: words[at + 3]!,
      indexCount: words[at + 4]!,
    });
  }
  return { vertices: floats(table, VERTEX_BYTES / 4), indices: indices(table + 2), batches };
}
