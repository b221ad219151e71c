// Texts, set by the browser into pictures that are kept while they are in use.

import type { Text, TextLook } from '../core/frame.js';
import type { Artwork, Picture } from './artwork.js';
import { css, newContext } from './scene.js';
import type { Box } from './view.js';

/** A script can make a string of megabytes. */
const MAX_CHARACTERS = 16_384;
/** Every GPU takes a texture of this size. */
const MAX_SIDE = 2048;
/** Clear texels around the ink, so that a filter fades out before the quad ends. */
const MARGIN = 2;
const PIXELS_KEPT = 4 << 20;
const PICTURES_KEPT = 256;
const LINE_SPACING = 1.2;

export interface SetText extends Picture {
  /** The part of the text's box that the picture covers, from its centre with y down. */
  box: Box;
}

export class Typesetter {
  /** The least recently used comes first. */
  readonly #kept = new Map<string, SetText | null>();
  #pixels = 0;

  constructor(readonly onDrop: (picture: Picture) => void) {}

  /** The untinted picture of a text, or null if nothing would show. */
  set({ look, transform: [a, b, c, d] }: Text, artwork: Artwork): SetText | null {
    // From 1.4 to 2 texels a pixel, in steps, so that a text that grows is set again only now and then.
    const density = 2 ** (Math.floor(Math.log2(4 * Math.abs(a * d - b * c)) + 1e-6) / 2);
    if (!(density > 0 && density < Infinity && look.size > 0)) return null;
    const wanted = { ...look, content: look.content.slice(0, MAX_CHARACTERS), font: artwork.fontFamily(look.font) };
    const key = density + JSON.stringify(wanted);
    let picture = this.#kept.get(key);
    if (picture === undefined) {
      this.#dropWhile(() => this.#pixels > PIXELS_KEPT || this.#kept.size >= PICTURES_KEPT);
      picture = paint(wanted, density);
      this.#pixels += area(picture);
    }
    this.#kept.delete(key);
    this.#kept.set(key, picture);
    return picture;
  }

  clear(): void {
    this.#dropWhile(() => true);
  }

  #dropWhile(isTooFull: () => boolean): void {
    for (const [key, picture] of this.#kept) {
      if (!isTooFull()) break;
      this.#kept.delete(key);
      this.#pixels -= area(picture);
      if (picture) this.onDrop(picture);
    }
  }
}

const area = (picture: Picture | null) => (picture ? picture.image.width * picture.image.height : 0);

/** Browsers round and limit font sizes, so text is measured at this one, and scaled. */
const EM = 1000;

function paint(look: TextLook, wantedDensity: number): SetText | null {
  const context = newContext(1, 1);
  const choosePen = () => {
    context.font = `${Math.min(Math.max(look.weight, 1), 1000)} ${EM}px ${look.font}`;
    context.textRendering = 'geometricPrecision';
    context.textAlign = (['left', 'center', 'right'] as const)[look.align]!;
    context.direction = 'ltr';
    context.lineJoin = 'round';
  };
  choosePen();
  const scale = look.size / EM;
  const lines = look.content.split('\n');
  const x = ((look.align - 1) * look.width) / 2 / scale;
  // As in the native renderers, the middle of a line is that of its ascent and descent, scaled to make up one em.
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText('');
  const baseline = (ascent - descent) / (ascent + descent) / 2 || 0.3;
  const yOf = (line: number) => ((line - (lines.length - 1) / 2) * LINE_SPACING + baseline) * EM;
  const reach = look.outline ? Math.max(look.outlineWidth, 0) / scale : 0;

  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  lines.forEach((line, number) => {
    if (!line.trim()) return;
    const ink = context.measureText(line);
    left = Math.min(left, x - ink.actualBoundingBoxLeft - reach);
    right = Math.max(right, x + ink.actualBoundingBoxRight + reach);
    top = Math.min(top, yOf(number) - ink.actualBoundingBoxAscent - reach);
    bottom = Math.max(bottom, yOf(number) + ink.actualBoundingBoxDescent + reach);
  });
  const texels = Math.min(wantedDensity * scale, (MAX_SIDE - 2 * MARGIN - 2) / Math.max(right - left, bottom - top));
  if (!(left < right && texels > 0)) return null;

  // Whole texels from the box's centre, so that a text on whole pixels stays sharp.
  [left, top] = [Math.floor(left * texels) - MARGIN, Math.floor(top * texels) - MARGIN];
  const [width, height] = [Math.ceil(right * texels) + MARGIN - left, Math.ceil(bottom * texels) + MARGIN - top];
  Object.assign(context.canvas, { width, height });
  choosePen();
  context.setTransform(texels, 0, 0, texels, -left, -top);
  if (look.outline && reach > 0) {
    context.strokeStyle = css(look.outline);
    context.lineWidth = 2 * reach;
    lines.forEach((line, number) => context.strokeText(line, x, yOf(number)));
  }
  context.fillStyle = css(look.fill);
  lines.forEach((line, number) => context.fillText(line, x, yOf(number)));
  return { image: context.canvas, box: [left, top, width, height].map((side) => (side * scale) / texels) as Box };
}
