import type { AudioCommand, PlayCommand } from '../core/types.js';
import type { Clips } from './clips.js';
import type * as Speaker from './speaker.js';
import { Voice, sane } from './voice.js';

const SMOOTHING_SECONDS = 0.015;

/** A bus, or the master. */
interface Fader {
  volume: number;
  muted: boolean;
  node?: GainNode;
}

/** Plays one player's audio commands. Until a gesture unlocks sound, one-shots are dropped and loops wait. */
export class Mixer {
  readonly #clips: Clips;
  readonly #speaker: typeof Speaker;
  readonly #onError: (error: unknown) => void;
  readonly #master: Fader;
  readonly #buses: Map<string | null, Fader>;
  /** Those that wait for a gesture or for their clip. */
  readonly #waiting = new Map<number, PlayCommand>();
  readonly #voices = new Map<number, Voice>();
  readonly #life = new AbortController();
  #isMutedByHost = false;
  #speed: number | null = 1;

  /** This module is fetched only for a document with sound, so it is handed the speaker that has been listening. */
  constructor(
    clips: Clips,
    speaker: typeof Speaker,
    context: AudioContext | undefined,
    onError: (error: unknown) => void,
  ) {
    const { volume, muted, buses, assets } = clips.document.audio;
    [this.#clips, this.#onError, this.#master] = [clips, onError, { volume, muted }];
    this.#speaker = speaker;
    this.#buses = new Map(buses.map((bus) => [bus.id, { ...bus }]));
    for (const { id } of assets) clips.get(id)?.catch(onError);

    if (context?.state === 'running') this.#connect(context);
    context?.addEventListener('statechange', () => context.state === 'running' && this.#connect(context), this.#life);
    speaker.onGesture(() => {
      const unlocked = context ?? speaker.sharedContext();
      if (unlocked.state !== 'running') unlocked.resume().catch(() => {});
      this.#connect(unlocked);
    }, this.#life.signal);
  }

  apply(command: AudioCommand): void {
    if (command.type === 'play') {
      const context = this.#master.node?.context;
      if (!command.loop && !(context && this.#speaker.isAudible(context))) return;
      this.#waiting.set(command.id, command);
      if (context) void this.#start(command);
    } else if (command.type === 'mix') {
      const fader = command.bus === null ? this.#master : this.#buses.get(command.bus);
      if (fader) fader.muted = command.muted;
      this.#moveFaders();
    } else if (command.type === 'stop') {
      this.#waiting.delete(command.id);
      this.#voices.get(command.id)?.stop(command.fade);
    } else {
      const waiting = this.#waiting.get(command.id);
      if (waiting) this.#waiting.set(command.id, { ...waiting, volume: command.volume });
      this.#voices.get(command.id)?.fade(command.volume, command.duration);
    }
  }

  /** A switch that the document can neither see nor undo. */
  setMuted(muted: boolean): void {
    this.#isMutedByHost = muted;
    this.#moveFaders();
  }

  /** Null pauses every voice. */
  setSpeed(speed: number | null): void {
    this.#speed = speed;
    this.#voices.forEach((voice) => voice.run(speed));
  }

  dispose(): void {
    this.#life.abort();
    this.#waiting.clear();
    this.#voices.forEach((voice) => voice.stop(0));
    this.#master.node?.disconnect();
  }

  #connect(context: AudioContext): void {
    if (this.#master.node) return;
    for (const fader of [this.#master, ...this.#buses.values()]) {
      const output = this.#master.node ?? context.destination;
      (fader.node = new GainNode(context, { gain: this.#gainOf(fader) })).connect(output);
    }
    this.#waiting.forEach((command) => void this.#start(command));
  }

  #gainOf(fader: Fader): number {
    return fader.muted || (fader === this.#master && this.#isMutedByHost) ? 0 : sane(fader.volume);
  }

  #moveFaders(): void {
    for (const fader of [this.#master, ...this.#buses.values()]) {
      fader.node?.gain.setTargetAtTime(this.#gainOf(fader), fader.node.context.currentTime, SMOOTHING_SECONDS);
    }
  }

  async #start({ id, asset }: PlayCommand): Promise<void> {
    const clip = await this.#clips.get(asset)?.catch(this.#onError);
    const command = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (!clip || !command) return;
    const bus = (this.#buses.get(command.bus) ?? this.#master).node!;
    const voice = new Voice(command, clip, bus, () => this.#voices.delete(id));
    this.#voices.set(id, voice);
    voice.run(this.#speed);
  }
}
