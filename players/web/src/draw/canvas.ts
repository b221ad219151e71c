// Draws a scene with a 2D context. It is slower than WebGL, and meshes can show faint seams.

import type { Batch, Frame, Mask, Text } from '../core/frame.js';
import type { Color } from '../core/types.js';
import type { Artwork, Picture } from './artwork.js';
import { css, newContext, type Scene } from './scene.js';
import type { Typesetter } from './typesetter.js';
import type { Box } from './view.js';

type Context = CanvasRenderingContext2D;
type Corner = [x: number, y: number, u: number, v: number];
type Triangle = [Corner, Corner, Corner];

const OPERATIONS = { normal: 'source-over', additive: 'lighter', multiply: 'multiply', screen: 'screen' } as const;

/** How far a mesh's triangles reach past their edges, in pixels, to close the cracks between them. */
const OVERLAP = 0.5;

export function drawOnCanvas(scene: Scene, typesetter: Typesetter): void {
  const { target: context, artwork } = scene;
  context.save();
  context.beginPath();
  context.rect(...scene.clip);
  context.clip();
  context.fillStyle = css(scene.background ?? [0, 0, 0, 0]);
  context.fill();
  const frame = scene.frame();
  for (const batch of frame?.batches ?? []) {
    context.save();
    if (batch.mask) clipTo(context, batch.mask);
    context.globalCompositeOperation = OPERATIONS[batch.blend];
    if (batch.text) drawText(context, batch.text, artwork, typesetter);
    else drawTriangles(context, frame!, batch, batch.texture === null ? undefined : artwork.pictures[batch.texture]);
    context.restore();
  }
  context.restore();
}

function clipTo(context: Context, { polygon, indices, inverse }: Mask): void {
  context.beginPath();
  if (inverse) context.rect(0, 0, context.canvas.width, context.canvas.height);
  indices.forEach((corner, at) =>
    context[at % 3 ? 'lineTo' : 'moveTo'](polygon[2 * corner]!, polygon[2 * corner + 1]!),
  );
  context.clip('evenodd');
}

function drawText(context: Context, text: Text, artwork: Artwork, typesetter: Typesetter): void {
  const picture = typesetter.set(text, artwork);
  if (!picture) return;
  const [[a, b, c, d, x, y], { width, height }] = [text.transform, picture.image];
  context.setTransform(a, c, -b, -d, x, y);
  context.globalAlpha = Math.min(Math.max(text.tint[3], 0), 1);
  const [image] = tinted(picture, [0, 0, width, height], text.tint, [0, 0, 0, 0]);
  context.drawImage(image, 0, 0, width, height, ...picture.box);
}

/** Cuts a batch into runs of one tint. */
function drawTriangles(context: Context, { vertices, indices }: Frame, batch: Batch, picture?: Picture): void {
  const bytes = new Uint8Array(vertices.buffer, vertices.byteOffset);
  const vertexAt = (index: number) => batch.firstVertex + indices[batch.firstIndex + index]!;
  const tintAt = (index: number) => bytes.subarray(24 * vertexAt(index) + 16, 24 * vertexAt(index) + 24);
  const cornerAt = (index: number) => [...vertices.subarray(6 * vertexAt(index), 6 * vertexAt(index) + 4)] as Corner;
  for (let index = 0; index < batch.indexCount;) {
    const [tint, run] = [tintAt(index), [] as Triangle[]];
    for (; index < batch.indexCount && tintAt(index).every((byte, at) => byte === tint[at]); index += 3) {
      const triangle: Triangle = [cornerAt(index), cornerAt(index + 1), cornerAt(index + 2)];
      // With one winding, triangles that overlap do not cancel out.
      run.push(area(triangle) < 0 ? (triangle.reverse() as Triangle) : triangle);
    }
    const channels = [...tint].map((byte) => byte / 255);
    const color = channels.slice(0, 4) as Color;
    if (picture) {
      drawTextured(context, run, picture, color, channels.slice(4) as Color);
    } else {
      outline(context, run);
      context.fillStyle = css(color);
      context.fill();
    }
  }
}

const area = ([p, q, r]: Triangle) => (q[0] - p[0]) * (r[1] - p[1]) - (r[0] - p[0]) * (q[1] - p[1]);

function outline(context: Context, triangles: Triangle[], reach = 0): void {
  context.beginPath();
  for (const triangle of triangles) {
    triangle.forEach(([x, y], at) => {
      const [toX, toY] = triangle[(at + 1) % 3]!;
      const share = reach / (Math.hypot(toX - x, toY - y) || 1);
      const [outX, outY] = [(toY - y) * share, (x - toX) * share];
      context[at ? 'lineTo' : 'moveTo'](x + outX, y + outY);
      context.lineTo(toX + outX, toY + outY);
    });
  }
}

function drawTextured(context: Context, run: Triangle[], picture: Picture, color: Color, dark: Color): void {
  const { width, height } = picture.image;
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (const corner of run.flat()) {
    const [u, v] = [(corner[2] *= width), (corner[3] *= height)];
    [left, top, right, bottom] = [Math.min(left, u), Math.min(top, v), Math.max(right, u), Math.max(bottom, v)];
  }
  [left, top] = [Math.max(Math.floor(left) - 1, 0), Math.max(Math.floor(top) - 1, 0)];
  const size = [Math.min(Math.ceil(right) + 1, width) - left, Math.min(Math.ceil(bottom) + 1, height) - top] as const;
  if (!(size[0] > 0 && size[1] > 0)) return;
  const [image, fromX, fromY] = tinted(picture, [left, top, ...size], color, dark);

  // Triangles that share a transform, as the halves of a quad do, are drawn at once.
  for (let first = 0, end = 0; first < run.length; first = end) {
    const toCanvas = matrixOf(run[first]!, 0).multiply(matrixOf(run[first]!, 2).inverse());
    const fits = ([x, y, u, v]: Corner) => {
      const placed = toCanvas.transformPoint({ x: u, y: v });
      return Math.hypot(placed.x - x, placed.y - y) < 0.1;
    };
    do end++;
    while (run[end]?.every(fits));
    if (!Number.isFinite(toCanvas.a)) continue;
    // What lets light through would show the overlap instead.
    const isOpaque = color[3] === 1 && context.globalCompositeOperation === 'source-over';
    context.save();
    outline(context, run.slice(first, end), isOpaque ? OVERLAP : 0);
    context.clip();
    context.setTransform(toCanvas);
    context.globalAlpha = color[3];
    context.drawImage(image, fromX, fromY, ...size, left, top, ...size);
    context.restore();
  }
}

/** From the unit triangle to a triangle's positions, for an offset of 0, or its texels, for 2. */
function matrixOf([p, q, r]: Triangle, offset: 0 | 2): DOMMatrix {
  const [x, y] = [p[offset], p[offset + 1]!];
  return new DOMMatrix([q[offset] - x, q[offset + 1]! - y, r[offset] - x, r[offset + 1]! - y, x, y]);
}

/** A picture as a context reads it, and its colours with no transparency. */
const prepared = new WeakMap<Picture, { straight: HTMLCanvasElement; opaque: HTMLCanvasElement }>();

function prepare(picture: Picture) {
  const { width, height } = picture.image;
  const [straight, opaque] = [newContext(width, height), newContext(width, height)];
  straight.drawImage(picture.image, 0, 0);
  const pixels = straight.getImageData(0, 0, width, height);
  const { data } = pixels;
  if (picture.texture?.premultiplied) {
    for (let at = 0; at < data.length; at++) if (at % 4 < 3) data[at]! *= 255 / (data[at | 3]! || 255);
    straight.putImageData(pixels, 0, 0);
  }
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  opaque.putImageData(pixels, 0, 0);
  prepared.set(picture, { straight: straight.canvas, opaque: opaque.canvas });
  return prepared.get(picture)!;
}

let scratch: Context[] | undefined;

/** A part of a picture in its tint, and where in the result that part starts. */
function tinted(picture: Picture, part: Box, color: Color, dark: Color): [CanvasImageSource, number, number] {
  const [left, top, width, height] = part;
  const hasDark = dark[0] + dark[1] + dark[2] > 0;
  const isPlain = !hasDark && color[0] + color[1] + color[2] === 3;
  if (isPlain && !picture.texture?.premultiplied) return [picture.image, left, top];
  const { straight, opaque } = prepared.get(picture) ?? prepare(picture);
  if (isPlain) return [straight, left, top];

  const [lights, darks] = (scratch ??= [newContext(1, 1), newContext(1, 1)]) as [Context, Context];
  const apply = (to: Context, operation: GlobalCompositeOperation, what: Color | HTMLCanvasElement, from = part) => {
    if (to.canvas.width < width) to.canvas.width = width;
    if (to.canvas.height < height) to.canvas.height = height;
    to.globalCompositeOperation = operation;
    if (!Array.isArray(what)) return to.drawImage(what, ...from, 0, 0, width, height);
    to.fillStyle = css([what[0], what[1], what[2], 1]);
    to.fillRect(0, 0, width, height);
  };
  apply(lights, 'copy', opaque);
  apply(lights, 'multiply', color);
  if (hasDark) {
    apply(darks, 'copy', opaque);
    apply(darks, 'difference', [1, 1, 1, 1]);
    apply(darks, 'multiply', dark);
    apply(lights, 'lighter', darks.canvas, [0, 0, width, height]);
  }
  apply(lights, 'destination-in', straight);
  return [lights.canvas, 0, 0];
}
