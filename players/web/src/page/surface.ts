import type { Point } from '../core/types.js';
import { typesetter } from '../draw/painter.js';

/** Beyond this many pixels, some browsers refuse a canvas. */
const MAX_PIXELS = 1 << 24;
const MAX_SIDE = 8192;

// A text may have been set while its font was still on its way.
globalThis.document?.fonts?.addEventListener('loadingdone', () => typesetter.clear());

/** What the page does to a canvas: its size, whether it can be seen, and what its reader prefers. */
export class Surface {
  readonly context: CanvasRenderingContext2D;
  /** In CSS pixels. */
  size: Point;
  #devicePixels: Point | undefined;
  #isOnScreen = false;
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

  /** Calls back whenever any of that changes, or the picture needs painting again, until the signal. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    onChange: () => void,
    signal: AbortSignal,
  ) {
    const context = canvas.getContext('2d');
    if (!context) throw new Error('the canvas already has another kind of context; give it a new one');
    this.context = context;
    // Otherwise a canvas with no size in CSS would grow with its own pixels.
    canvas.style.containIntrinsicSize ||= `${canvas.width}px ${canvas.height}px`;
    canvas.style.contain ||= 'size';
    this.size = [canvas.clientWidth, canvas.clientHeight];

    const resizes = new ResizeObserver((entries) => {
      const { contentRect, devicePixelContentBoxSize } = entries.at(-1)!;
      const exact = devicePixelContentBoxSize?.[0];
      this.size = [contentRect.width, contentRect.height];
      this.#devicePixels = exact && [exact.inlineSize, exact.blockSize];
      onChange();
    });
    const hasDevicePixels = 'devicePixelContentBoxSize' in ResizeObserverEntry.prototype;
    resizes.observe(canvas, { box: hasDevicePixels ? 'device-pixel-content-box' : 'content-box' });
    const intersections = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)!.isIntersecting;
      onChange();
    });
    intersections.observe(canvas);
    signal.addEventListener('abort', () => [resizes, intersections].forEach((observer) => observer.disconnect()));

    const listen = (target: EventTarget, type: string) => target.addEventListener(type, onChange, { signal });
    listen(document, 'visibilitychange');
    listen(document, 'fullscreenchange');
    listen(document.fonts, 'loadingdone');
    listen(canvas, 'contextrestored');
    listen(this.#reducedMotion, 'change');
    const watchRatio = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener('change', () => (watchRatio(), onChange()), { signal, once: true });
    };
    watchRatio();
  }

  get isSeen(): boolean {
    return this.#isOnScreen && !document.hidden;
  }

  get prefersReducedMotion(): boolean {
    return this.#reducedMotion.matches;
  }

  get isFullScreen(): boolean {
    const full = document.fullscreenElement;
    let node: Node | null = full && this.canvas;
    while (node && node !== full) node = node.parentNode ?? (node as ShadowRoot).host;
    return Boolean(node);
  }

  /** Gives the canvas one pixel for each of the screen's. Returns how many that is to a CSS pixel. */
  sharpen(): number {
    const [width, height] = this.size;
    const ratio = Math.min(
      devicePixelRatio,
      MAX_SIDE / Math.max(width, height),
      Math.sqrt(MAX_PIXELS / (width * height)),
    );
    (['width', 'height'] as const).forEach((side, axis) => {
      // The browser's own count knows how the edges snap, but is wrong under an emulated ratio.
      const [estimate, exact = NaN] = [this.size[axis]! * ratio, this.#devicePixels?.[axis]];
      const pixels = Math.abs(exact - estimate) <= 1 ? exact : Math.round(estimate);
      if (this.canvas[side] !== pixels) this.canvas[side] = pixels;
    });
    return ratio;
  }
}
