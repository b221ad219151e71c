// Paints every player of a page with one WebGL context, since a browser allows only about sixteen.
//
// The scenes of a frame are drawn side by side on one sheet, and then copied to their own canvases. A canvas therefore
// keeps its picture when the context is lost, and the next frame simply makes another.

import type { Artwork, Picture } from './artwork.js';
import type { Scene } from './scene.js';
import { Typesetter } from './typesetter.js';
import { WebGlRenderer } from './webgl.js';

/** Unless one scene is larger. */
const SHEET_SIDE = 2048;
/** A sheet shrinks when it has been far too large this many times in a row. */
const PATIENCE = 120;
const RETRY_MILLISECONDS = 5000;

let renderer: WebGlRenderer | null = null;
/** Few pages need it, so it is a file of its own. */
let fallback: typeof import('./canvas.js') | undefined;
let retryAt = 0;
let timesTooLarge = 0;

const forget = (picture: Picture | undefined) => picture && renderer?.forget(picture);

export const typesetter = new Typesetter(forget);

export function forgetArtwork(artwork: Artwork): void {
  artwork.pictures.forEach(forget);
}

export function releaseContext(): void {
  renderer?.dispose();
  renderer = null;
}

const loadFallback = async () => (fallback ??= await import('./canvas.js'));

/** After this, a scene can be painted at once. */
export async function prepare(usesWebGl: boolean): Promise<void> {
  if (!usesWebGl || !ready()) await loadFallback();
}

export function paint(scenes: Scene[], usesWebGl: boolean): void {
  const waiting = scenes.filter(({ target, clip }) => {
    target.clearRect(0, 0, target.canvas.width, target.canvas.height);
    return clip[2] > 0 && clip[3] > 0;
  });
  while (waiting.length > 0) {
    const gl = usesWebGl ? ready() : null;
    const { width, height } = waiting[0]!.target.canvas;
    const painted = gl && Math.max(width, height) <= gl.maxSide ? paintSheet(gl, waiting) : 0;
    if (painted === 0 && fallback) fallback.drawOnCanvas(waiting[0]!, typesetter);
    else if (painted === 0) loadFallback().then(waiting[0]!.repaint, reportError);
    waiting.splice(0, painted || 1);
  }
}

function ready(): WebGlRenderer | null {
  if (renderer?.isSound === false) releaseContext();
  if (!renderer && performance.now() >= retryAt) {
    const made = WebGlRenderer.create(() => renderer === made && releaseContext());
    if (!made) retryAt = performance.now() + RETRY_MILLISECONDS;
    renderer = made;
  }
  return renderer;
}

/** Paints as many of the first scenes as fit on a sheet, in rows. Returns how many. */
function paintSheet(gl: WebGlRenderer, scenes: Scene[]): number {
  const places: [Scene, number, number][] = [];
  let [left, top, right, bottom] = [0, 0, 0, 0];
  for (const scene of scenes) {
    const { width, height } = scene.target.canvas;
    if (left > 0 && left + width > SHEET_SIDE) [left, top] = [0, bottom];
    if (places.length > 0 && (top + height > SHEET_SIDE || width > SHEET_SIDE)) break;
    places.push([scene, left, top]);
    left += width;
    [right, bottom] = [Math.max(right, left), Math.max(bottom, top + height)];
  }

  const sheet = gl.canvas;
  timesTooLarge = sheet.width * sheet.height > 3 * right * bottom ? timesTooLarge + 1 : 0;
  if (sheet.width < right || timesTooLarge > PATIENCE) sheet.width = right;
  if (sheet.height < bottom || timesTooLarge > PATIENCE) sheet.height = bottom;
  for (const [scene, x, y] of places) gl.draw(scene, x, y, typesetter);
  if (!gl.isSound) {
    retryAt = performance.now() + RETRY_MILLISECONDS;
    return 0;
  }
  for (const [{ target, clip }, x, y] of places)
    target.drawImage(sheet, x + clip[0], y + clip[1], clip[2], clip[3], ...clip);
  return places.length;
}
