import type { OsseinDocument } from './document.js';
import { readFrame, type Frame, type Text } from './frame.js';
import { Handle } from './runtime.js';
import type * as types from './types.js';

export interface StartOptions {
  /** The state machine to run. Without one, it is the first. */
  stateMachine?: string | undefined;
  /** An animation to loop, in place of a state machine. */
  animation?: string | undefined;
  /** Plays nothing, and shows the setup pose. */
  stopped?: boolean | undefined;
  /** Worn together, the later winning. */
  skins?: string[] | undefined;
  /** Values that inputs have before the state machine starts. */
  inputs?: Record<string, types.Value> | undefined;
  /** Varies particles and the scripts' `Math.random`. */
  seed?: number | undefined;
}

export interface PlayOptions {
  /** Higher tracks lie over lower ones. */
  track?: number;
  /** True unless given. */
  loop?: boolean;
  /** Seconds; 0.2 unless given. */
  fade?: number;
  /** For a queued animation: seconds from the start of the one before. */
  delay?: number;
  speed?: number;
  alpha?: number;
  additive?: boolean;
  reverse?: boolean;
}

export type BoneProperty = 'x' | 'y' | 'rotation' | 'scaleX' | 'scaleY' | 'shearX' | 'shearY';

const HOVERS = ['nothing', 'inert', 'clickable', 'draggable'] as const;

/**
 * One playing instance of a document, with no clock, picture or sound of its own.
 *
 * Positions are in skeleton space, which has y up. An unknown name throws an error that lists the known ones.
 */
export class Player {
  /** @internal */
  protected readonly handle: Handle;
  #asleepFor = NaN;

  /** Starts the document's first state machine, or else loops its first animation. */
  constructor(
    readonly document: OsseinDocument,
    { stateMachine, animation, stopped, seed, skins = [], inputs = {} }: StartOptions = {},
  ) {
    const start = [document.runsScripts, stateMachine, animation, stopped, seed, ...skins, null];
    const number = document.handle.ask<number>(this.startingCall, ...start, ...Object.entries(inputs).flat());
    this.handle = new Handle(document.handle.runtime, number, 'drop');
  }

  /** @internal */
  protected get startingCall(): string {
    return 'start';
  }

  /** Plays one frame, and returns all that has happened since the last. The first has the notices of starting up. */
  advance(seconds: number): types.Notice[] {
    const { runtime, number } = this.handle;
    this.#asleepFor = runtime.advance(number, seconds);
    return runtime.takeReplies();
  }

  /** Takes the notices that are waiting, without playing a frame. */
  notices(): types.Notice[] {
    return this.handle.runtime.call(this.handle.number, 'notices');
  }

  /** After the last frame: the seconds in which nothing can change by itself, which may be infinite, or else null. */
  get asleepFor(): number | null {
    return Number.isNaN(this.#asleepFor) ? null : this.#asleepFor;
  }

  /** Plays a long time in small steps, and starts no one-shot sound. Returns the seconds that `maxSteps` left over. */
  catchUp(seconds: number, maxSteps = 600): number {
    return this.handle.ask('catchUp', seconds, maxSteps);
  }

  /** Ends every cross-fade, and the smoothing of inputs. */
  finishFades(): void {
    this.handle.ask('finishFades');
  }

  /** What it shows, with y down and its origin at (`x`, `y`). */
  draw(zoom = 1, x = 0, y = 0): Frame {
    const { runtime, number } = this.handle;
    const table = runtime.draw(number, zoom, x, y);
    return readFrame(runtime.memory, table, runtime.takeReplies<Text>());
  }

  /** The running state machine. */
  get stateMachine(): types.MachineInfo | null {
    return this.handle.ask('machine');
  }

  /** The state of each layer. */
  get states(): Record<string, string | null> {
    return Object.fromEntries(this.handle.ask<[string, string | null][]>('states'));
  }

  /** Starts a state machine, or restarts the running one. */
  useStateMachine(name: string): void {
    this.handle.ask('useMachine', name);
  }

  getInput(name: string): types.Value {
    return this.handle.ask('input', name);
  }

  setInput(name: string, value: types.Value): void {
    this.handle.ask('set', name, value);
  }

  fire(trigger: string): void {
    this.handle.ask('fire', trigger);
  }

  /** Queues a sample for the next frame. Returns whether it hit a listener's area, or that pointer holds a drag. */
  pointer(kind: 'down' | 'move' | 'up', x: number, y: number, id?: number): boolean;
  pointer(kind: 'leave' | 'cancel', id?: number): boolean;
  pointer(kind: string, ...numbers: (number | undefined)[]): boolean {
    return this.handle.ask('pointer', kind, ...numbers);
  }

  /** What a pointer would find there. */
  hoverAt(x: number, y: number): (typeof HOVERS)[number] {
    return HOVERS[this.handle.ask<number>('hoverAt', x, y)]!;
  }

  isDragging(id = 0): boolean {
    return this.handle.ask('isDragging', id);
  }

  /** What a keyboard and a screen reader should offer, in tab order. */
  get controls(): types.Control[] {
    return this.handle.ask('controls');
  }

  /** Sets a listener off without a pointer, in the next frame. */
  activate(listener: string): void {
    this.handle.ask('activate', listener);
  }

  /** Where a listener can be hit now, if anywhere. */
  listenerBounds(listener: string): types.Rect | null {
    return this.handle.ask('listenerBounds', listener);
  }

  /** Plays an animation now. A running state machine is stopped. */
  play(animation: string, options: PlayOptions = {}): void {
    this.#play('play', animation, options);
  }

  /** Plays an animation after the one before it on its track. */
  queue(animation: string, options: PlayOptions = {}): void {
    this.#play('queue', animation, options);
  }

  #play(call: string, animation: string, options: PlayOptions): void {
    const { track = 0, loop = true, additive, reverse, delay = 0, speed = 1, alpha = 1, fade } = options;
    this.handle.ask(call, animation, track, loop, additive, reverse, delay, speed, alpha, fade);
  }

  /** Fades a track out to what lies under it. */
  fadeOut(track: number, seconds: number): void {
    this.handle.ask('fadeOut', track, seconds);
  }

  /** Moves every track to a time. A state machine cannot seek. */
  seek(seconds: number): void {
    this.handle.ask('seek', seconds);
  }

  /** Stops the state machine, every track and every sound. */
  stop(): void {
    this.handle.ask('stop');
  }

  get tracks(): types.Track[] {
    return this.handle.ask('tracks');
  }

  /** The skins that it wears. */
  get skins(): string[] {
    return this.handle.ask('skins');
  }

  /** Wears these skins, or none, from the next frame. */
  setSkins(names: string[]): void {
    this.handle.ask('setSkins', ...names);
  }

  /** What a slot says, if it shows a text. */
  getText(slot: string): string | null {
    return this.handle.ask('text', slot);
  }

  /** Replaces a slot's template, or brings its own back. `{name}` in it stands for an input. */
  setText(slot: string, template: string | null): void {
    this.handle.ask('setText', slot, template === null || template === undefined ? null : String(template));
  }

  /** A bone's transform to skeleton space. */
  bone(name: string): types.Transform {
    return this.handle.ask('bone', name);
  }

  /** Fixes one local value of a bone, until it is released. */
  setBone(name: string, property: BoneProperty, value: number): void {
    this.handle.ask('setBone', name, property, value);
  }

  releaseBone(name: string): void {
    this.handle.ask('releaseBone', name);
  }

  /** Fixes a slot's tint and opacity, until it is released. */
  setColor(slot: string, color: types.Color): void {
    this.handle.ask('setColor', slot, ...color);
  }

  /** Fixes what a slot shows, until it is released. */
  setAttachment(slot: string, key: string | null): void {
    this.handle.ask('setAttachment', slot, key);
  }

  releaseSlot(slot: string): void {
    this.handle.ask('releaseSlot', slot);
  }

  boundingBoxes(): types.BoundingBox[] {
    return this.handle.ask('boundingBoxes');
  }

  /** `master` is all the buses. */
  isBusMuted(bus: string): boolean {
    return this.handle.ask('isMuted', bus);
  }

  setBusMuted(bus: string, muted: boolean): void {
    this.handle.ask('setMuted', bus, muted);
  }

  /** Frees it now, and not when it is collected. */
  dispose(): void {
    this.handle.dispose();
  }
}
