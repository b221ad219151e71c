import type { Player } from '../core/player.js';
import type { Notice } from '../core/types.js';

/** A slow frame counts as this long, so that nothing leaps. */
const LONGEST_FRAME_SECONDS = 0.1;

/** With reduced motion, how far past a change of state the next still picture is. */
const SKIPPED_SECONDS = 2;
const STEP_SECONDS = 1 / 60;

/** `running` follows the clock, `still` skips to where each change ends, and `held` lets no time pass. */
export type Pace = 'running' | 'still' | 'held';

/** Turns the page's time into a player's, and knows when the player needs no frame. */
export class Pacer {
  speed = 1;
  /** When the player's time was last brought up to date, in milliseconds. None while it stands still. */
  #playedTo: number | undefined;
  /** How much of the player's time can pass with nothing changing. */
  #asleepFor = 0;
  #pending: Notice[] = [];

  constructor(readonly player: Player) {}

  /** Plays a frame, and returns all that has happened. */
  play(milliseconds: number, pace: Pace): Notice[] {
    this.wake(milliseconds);
    const elapsed = Math.max(milliseconds - (this.#playedTo ?? milliseconds), 0) / 1000;
    const step = pace === 'running' ? Math.min(elapsed, LONGEST_FRAME_SECONDS) * this.speed : 0;
    const notices = [...this.#pending.splice(0), ...this.player.advance(step)];
    if (pace === 'still') notices.push(...this.#settle(notices));
    this.#playedTo = pace === 'running' ? milliseconds : undefined;
    this.#asleepFor = pace === 'running' ? (this.player.asleepFor ?? 0) : 0;
    return notices;
  }

  /** The milliseconds until it next needs a frame, which may be 0 or infinite. */
  get restingTime(): number {
    return this.#playedTo === undefined || this.speed === 0 ? Infinity : (1000 * this.#asleepFor) / this.speed;
  }

  /** Passes on the time that it has slept. That comes before any call, which would otherwise seem to be that old. */
  wake(milliseconds = performance.now()): void {
    if (this.#asleepFor === 0 || this.#playedTo === undefined) return;
    const slept = Math.max(Math.min(milliseconds - this.#playedTo, this.restingTime), 0);
    this.#pending.push(...this.player.advance((slept / 1000) * this.speed));
    this.#playedTo += slept;
    this.#asleepFor = 0;
  }

  /** Stops its time, until the next running frame. */
  hold(): void {
    this.wake();
    this.#playedTo = undefined;
  }

  /** Only a change of state skips time, or a loop would flicker whenever the pointer moved. */
  #settle(notices: Notice[]): Notice[] {
    const later: Notice[] = [];
    const hasChanged = notices.some(({ kind }) => kind === 'state' || kind === 'start');
    for (let seconds = 0; hasChanged && seconds < SKIPPED_SECONDS; seconds += STEP_SECONDS) {
      later.push(...this.player.advance(STEP_SECONDS));
      if (this.player.asleepFor === Infinity) break;
    }
    this.player.finishFades();
    later.push(...this.player.advance(0));
    // The one-shots of the skipped time would all sound at once.
    return later.filter((notice) => notice.kind !== 'audio' || notice.type !== 'play' || notice.loop);
  }
}
