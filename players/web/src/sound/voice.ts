import type { PlayCommand } from '../core/types.js';

const SHORTEST_SECONDS = 0.005;
const SLOWEST_SPEED = 0.05;

/** Web Audio throws on what does not fit a 32-bit float. */
export const sane = (number: number): number => Math.min(Math.max(number || 0, 0), 1e6);

/** One playing of a sound. Its gain outlives pauses, and its source does not. */
export class Voice {
  readonly #gain: GainNode;
  #source: AudioBufferSourceNode | undefined;
  #rate = 0;
  /** Seconds into the clip, at the context's time `#since`. */
  #position = 0;
  #since = 0;
  #endsAt = Infinity;

  constructor(
    readonly command: PlayCommand,
    readonly clip: AudioBuffer,
    bus: AudioNode,
    readonly onEnd: () => void,
  ) {
    const { context } = bus;
    const { volume, fadeIn, pan } = command;
    this.#gain = new GainNode(context, { gain: fadeIn > 0 ? 0 : sane(volume) });
    const panned = pan
      ? this.#gain.connect(new StereoPannerNode(context, { pan: Math.min(sane(pan + 1), 2) - 1 }))
      : this.#gain;
    panned.connect(bus);
    if (fadeIn > 0) this.fade(volume, fadeIn);
  }

  get #now(): number {
    return this.#gain.context.currentTime;
  }

  /** Plays on from where it is, at a player's speed. Null holds it there. */
  run(speed: number | null): void {
    const { clip, command } = this;
    this.#position += (this.#now - this.#since) * this.#rate;
    this.#since = this.#now;
    this.#rate = speed === null ? 0 : sane((command.rate > 0 ? command.rate : 0.01) * Math.max(speed, SLOWEST_SPEED));
    if (speed === null) return this.#dropSource();
    if (this.#source) return void (this.#source.playbackRate.value = this.#rate);

    const isOver = !command.loop && this.#position > 0 && clip.duration - this.#position <= SHORTEST_SECONDS;
    if (isOver || this.#endsAt <= this.#now) return this.stop(0);
    this.#source = new AudioBufferSourceNode(this.#gain.context, {
      buffer: clip,
      loop: command.loop,
      playbackRate: this.#rate,
    });
    this.#source.connect(this.#gain);
    this.#source.onended = () => this.stop(0);
    this.#source.start(0, this.#position % clip.duration || 0);
    if (this.#endsAt < Infinity) this.#source.stop(this.#endsAt);
  }

  fade(volume: number, seconds: number): void {
    if (this.#endsAt < Infinity) return;
    const { gain } = this.#gain;
    const present = gain.value;
    gain.cancelScheduledValues(this.#now).setValueAtTime(present, this.#now);
    gain.linearRampToValueAtTime(sane(volume), this.#now + Math.max(sane(seconds), SHORTEST_SECONDS));
  }

  stop(fadeSeconds: number): void {
    if (!(fadeSeconds > 0)) {
      this.#dropSource();
      this.#gain.disconnect();
      this.onEnd();
    } else if (this.#endsAt === Infinity) {
      this.fade(0, fadeSeconds);
      this.#endsAt = this.#now + sane(fadeSeconds);
      this.#source?.stop(this.#endsAt);
    }
  }

  #dropSource(): void {
    if (!this.#source) return;
    this.#source.onended = null;
    this.#source.stop();
    this.#source = undefined;
  }
}
