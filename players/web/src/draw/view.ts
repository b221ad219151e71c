// From skeleton space to a canvas, and back.

import type { OsseinDocument } from '../core/document.js';
import { Player, type StartOptions } from '../core/player.js';
import type { Artboard, Point } from '../core/types.js';

/** `contain` shows all of the artboard, `cover` fills the canvas, `auto` covers if that crops at most 15%. */
export type Fit = 'contain' | 'cover' | 'auto' | 'none';

export const FITS: readonly string[] = ['contain', 'cover', 'auto', 'none'] satisfies Fit[];

export type Box = [x: number, y: number, width: number, height: number];

/** An artboard on a canvas, in CSS pixels from its top left. */
export class View {
  readonly zoom: number;
  /** Where the skeleton's (0, 0) lies. */
  readonly origin: Point;
  readonly artboard: Box;

  constructor({ size, origin }: Artboard, [width, height]: Point, fit: Fit) {
    const contain = Math.min(width / size[0], height / size[1]);
    const cover = Math.max(width / size[0], height / size[1]);
    const covers = fit === 'cover' || (fit !== 'contain' && 1 - contain / cover <= 0.15 + 1e-9);
    const zoom = fit === 'none' || !(contain > 0 && cover < Infinity) ? 1 : covers ? cover : contain;
    const [left, top] = [(width - size[0] * zoom) / 2, (height - size[1] * zoom) / 2];
    this.zoom = zoom;
    this.origin = [left + origin[0] * zoom, top + origin[1] * zoom];
    this.artboard = [left, top, size[0] * zoom, size[1] * zoom];
  }

  toSkeleton([x, y]: Point): Point {
    return [(x - this.origin[0]) / this.zoom, (this.origin[1] - y) / this.zoom];
  }

  toCanvas([x, y]: Point): Point {
    return [this.origin[0] + x * this.zoom, this.origin[1] - y * this.zoom];
  }

  isOnArtboard([x, y]: Point): boolean {
    const [left, top, width, height] = this.artboard;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }
}

const SAMPLES = 30;

/** A Spine export gives only the bounds of its setup pose, if any. It is framed by all that its animation draws. */
export function artboardOf(document: OsseinDocument, start: StartOptions): Artboard {
  if (!document.isExport && document.artboard.size.every((side) => side > 0)) return document.artboard;
  const scout = new Player(document, start);
  const seconds = document.animations.find(({ name }) => name === scout.tracks[0]?.animation)?.duration ?? 0;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let sample = 0; sample < SAMPLES; sample++, scout.advance(seconds / SAMPLES)) {
    const { vertices } = scout.draw();
    for (let at = 0; at < vertices.length; at += 6) {
      const [x, y] = [vertices[at]!, vertices[at + 1]!];
      if (!Number.isFinite(x + y)) continue;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
  }
  scout.dispose();
  if (left > right) return document.artboard;
  const margin = Math.max(right - left, bottom - top) / 50;
  const size: Point = [right - left + 2 * margin, bottom - top + 2 * margin];
  return { ...document.artboard, size, origin: [margin - left, margin - top] };
}
