import type { Frame } from '../core/frame.js';
import type { Color } from '../core/types.js';
import type { Artwork } from './artwork.js';
import type { Box } from './view.js';

/** A picture to paint, in device pixels. */
export interface Scene {
  /** It fills this context's canvas. */
  target: CanvasRenderingContext2D;
  /** All else stays transparent. */
  clip: Box;
  background: Color | null;
  artwork: Artwork;
  /** Called just before each use, since one frame overwrites the last. Null if the player has failed. */
  frame(): Frame | null;
  /** Asks for it to be painted again later. */
  repaint(): void;
}

export function newContext(width: number, height: number, willReadFrequently = false): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return canvas.getContext('2d', { willReadFrequently })!;
}

export const css = ([r, g, b, a]: Color): string => `rgb(${r * 255} ${g * 255} ${b * 255} / ${a})`;

/** Any colour that CSS has, as it is at an element. Null if it is none. */
export function parseColor(text: string, at: HTMLElement): Color | null {
  if (!CSS.supports('color', text)) return null;
  // The cascade resolves `var()` and `currentColor`, which a context knows nothing of.
  const before = at.style.caretColor;
  at.style.caretColor = text;
  const context = newContext(1, 1, true);
  context.fillStyle = getComputedStyle(at).caretColor || text;
  at.style.caretColor = before;
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255) as Color;
}
