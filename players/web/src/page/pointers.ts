import type { Player } from '../core/player.js';
import type { Point } from '../core/types.js';

export interface PointerHost {
  /** The skeleton point under a point of the canvas, and whether that is clipped away. */
  locate(onCanvas: Point): { point: Point; isClipped: boolean };
  /** Acts on the player, unless it takes no input now. */
  act<T>(action: (player: Player) => T): T | undefined;
}

const CURSORS = { nothing: '', inert: '', clickable: 'pointer', draggable: 'grab' };

/** Passes a canvas's mouse, pens and fingers to a player, and leaves to the page whatever hits nothing. */
export class Pointers {
  /** The pointers whose press hit something. */
  readonly #held = new Set<number>();
  #mouse: Point | undefined;

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly host: PointerHost,
    signal: AbortSignal,
  ) {
    for (const kind of ['down', 'move', 'up', 'leave', 'cancel'] as const) {
      canvas.addEventListener(`pointer${kind}`, (event) => this.#handle(kind, event), { signal });
    }
    // Whether a touch scrolls is only known once it has landed, which is too late for `touch-action`.
    const keepFromPage = (event: Event) => this.#held.size > 0 && event.cancelable && event.preventDefault();
    for (const type of ['touchmove', 'selectstart', 'contextmenu']) {
      canvas.addEventListener(type, keepFromPage, { signal, passive: false });
    }
    // Quick taps must not zoom.
    canvas.style.touchAction ||= 'manipulation';
    signal.addEventListener('abort', () => (canvas.style.cursor = ''));
  }

  /** What lies under a resting mouse can change with any frame. */
  showCursor(player: Player, takesInput: boolean): void {
    let cursor = '';
    if (this.#mouse && takesInput) {
      const { point, isClipped } = this.host.locate(this.#mouse);
      cursor = player.isDragging() ? 'grabbing' : isClipped ? '' : CURSORS[player.hoverAt(...point)];
    }
    if (this.canvas.style.cursor !== cursor) this.canvas.style.cursor = cursor;
  }

  #handle(kind: 'down' | 'move' | 'up' | 'leave' | 'cancel', event: PointerEvent): void {
    // The other buttons open menus, and those swallow the release.
    if (kind === 'down' && event.button !== 0) return;
    // Scripts follow pointer 0.
    const id = event.isPrimary || event.pointerType === 'mouse' ? 0 : 1 + Math.abs(event.pointerId);
    // Unlike client coordinates, these follow CSS transforms.
    const onCanvas: Point = [event.offsetX, event.offsetY];
    const { point, isClipped } = this.host.locate(onCanvas);
    const isOver = kind === 'leave' || kind === 'cancel';
    if (event.pointerType !== 'touch') this.#mouse = isOver ? undefined : onCanvas;
    if (isOver || kind === 'up') this.#held.delete(event.pointerId);

    const hits = this.host.act((player) => {
      if (isOver) return player.pointer(kind, id);
      if (!isClipped || player.isDragging(id)) return player.pointer(kind, ...point, id);
      // What is clipped away cannot be hit, but a release there still ends a press.
      if (kind === 'up') player.pointer('up', NaN, NaN, id);
      return player.pointer('leave', id);
    });
    if (kind === 'down' && hits) {
      this.#held.add(event.pointerId);
      if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    }
  }
}
