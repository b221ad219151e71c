// One animation frame for all the players of a page, requested only while one of them needs it.

import { paint } from '../draw/painter.js';
import type { Scene } from '../draw/scene.js';

export interface Ticking {
  /** Plays a frame. */
  tick(milliseconds: number): void;
  /** What to paint, if anything. It is asked after all have ticked, since their events can change each other. */
  scene(): (Scene & { usesWebGl: boolean }) | null;
}

let waiting = new Set<Ticking>();
let request: number | undefined;

export function requestTick(player: Ticking): void {
  waiting.add(player);
  request ??= requestAnimationFrame((milliseconds) => {
    const due = [...waiting];
    [waiting, request] = [new Set(), undefined];
    due.forEach((each) => each.tick(milliseconds));
    paintNow(due);
  });
}

export function cancelTick(player: Ticking): void {
  waiting.delete(player);
  if (waiting.size === 0 && request !== undefined) {
    cancelAnimationFrame(request);
    request = undefined;
  }
}

export function paintNow(players: Ticking[]): void {
  const scenes = players.flatMap((player) => player.scene() ?? []);
  for (const usesWebGl of [true, false]) {
    paint(
      scenes.filter((scene) => scene.usesWebGl === usesWebGl),
      usesWebGl,
    );
  }
}
