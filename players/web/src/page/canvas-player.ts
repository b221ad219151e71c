import type { LoadOptions, OsseinDocument } from '../core/document.js';
import { OsseinError, asOsseinError } from '../core/error.js';
import { Player, type PlayOptions, type StartOptions } from '../core/player.js';
import type * as types from '../core/types.js';
import { prepare } from '../draw/painter.js';
import { parseColor } from '../draw/scene.js';
import { View, artboardOf, type Box, type Fit } from '../draw/view.js';
import type { Mixer } from '../sound/mixer.js';
import * as speaker from '../sound/speaker.js';
import { Controls } from './controls.js';
import { borrow, type Assets, type Source } from './library.js';
import { Pacer, type Pace } from './pacer.js';
import { Pointers, type PointerHost } from './pointers.js';
import { Surface } from './surface.js';
import { cancelTick, paintNow, requestTick, type Ticking } from './ticker.js';

/** What can change while it plays. */
export interface Settings {
  /** `contain` at first. */
  fit: Fit;
  /** The fit while the canvas or an ancestor is full screen, or null for the same. `auto` at first. */
  fullscreenFit: Fit | null;
  /** Whether drawing and the pointer keep to the artboard. Null says that they do, except in a Spine export. */
  clip: boolean | null;
  /** Any CSS colour, or null for the document's. */
  background: string | null;
  /** `canvas` is also the fallback without WebGL 2. */
  renderer: 'webgl' | 'canvas';
  /** `auto` follows `prefers-reduced-motion`. */
  motion: 'auto' | 'full' | 'reduced';
  /** Whether the time in which it was not seen is made up for, up to a minute. */
  catchUp: boolean;
  /** The host's mute, which the document can neither see nor undo. */
  muted: boolean;
  speed: number;
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  fit: 'contain',
  fullscreenFit: 'auto',
  clip: null,
  background: null,
  renderer: 'webgl',
  motion: 'auto',
  catchUp: false,
  muted: false,
  speed: 1,
};

export interface CanvasPlayerOptions extends LoadOptions, StartOptions, Partial<Settings> {
  src: Source;
  /** False draws the first frame, and waits for `play`. */
  autoplay?: boolean | undefined;
  /** False turns sound off, and fetches none. */
  audio?: boolean | undefined;
  audioContext?: AudioContext | undefined;
  /** An element that covers the canvas, to hold the buttons and sliders of the keyboard and of screen readers. */
  controls?: HTMLElement | undefined;
  /** Aborting it disposes of the player, even while it loads. */
  signal?: AbortSignal | undefined;
  /** Called when all is loaded, before any notice is passed on or anything is painted. */
  onReady?: ((player: CanvasPlayer) => void) | undefined;
  onNotice?: ((notice: types.Notice) => void) | undefined;
  /** Hears of each failure once. Without it, they go to the console. */
  onError?: ((error: OsseinError) => void) | undefined;
}

const MAX_CATCH_UP_SECONDS = 60;
/** In milliseconds. A timer for less would only make the next frame late. */
const SHORTEST_REST = 50;
const MAX_ERRORS = 100;
/** How often controls follow a moving picture, in milliseconds. */
const CONTROLS_INTERVAL = 100;

/** A player on a canvas, with its frames, pointer and sound. */
export class CanvasPlayer {
  readonly document: OsseinDocument;
  readonly #options: CanvasPlayerOptions;
  readonly #life: AbortController;
  readonly #assets: Assets;
  readonly #player: Player;
  readonly #pacer: Pacer;
  #artboard: types.Artboard;
  readonly #surface: Surface;
  readonly #pointers: Pointers;
  readonly #controls: Controls | undefined;
  readonly #mixer: Mixer | undefined;
  readonly #ticking: Ticking = { tick: (time) => this.#tick(time), scene: () => this.#scene() };
  readonly #reported = new Set<string>();
  #settings = DEFAULT_SETTINGS;
  #background: types.Color | null = null;
  #isPlaying: boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #unseenSince: number | undefined;
  #wasSeen = false;
  #controlsDue = 0;

  /** Loads a document and starts it. The promise is kept when the first frame is on the canvas. */
  static async create(canvas: HTMLCanvasElement, options: CanvasPlayerOptions): Promise<CanvasPlayer> {
    const life = new AbortController();
    options.signal?.throwIfAborted();
    options.signal?.addEventListener('abort', () => life.abort(), life);
    try {
      const assets = await borrow(options.src, options, life.signal);
      const isHeard = options.audio !== false && assets.document.audio.assets.length > 0;
      const [sound] = await Promise.all([
        isHeard && import('../sound/mixer.js'),
        prepare(options.renderer !== 'canvas'),
      ]);
      life.signal.throwIfAborted();
      const player = new CanvasPlayer(canvas, assets, options, life, sound ? sound.Mixer : undefined);
      assets.artwork.failures.forEach((failure) => player.#report(failure));
      options.onReady?.(player);
      life.signal.throwIfAborted();
      player.#artboard = artboardOf(assets.document, { ...options, skins: player.#player.skins });
      player.#tick(performance.now());
      paintNow([player.#ticking]);
      return player;
    } catch (error) {
      life.abort();
      throw error;
    }
  }

  private constructor(
    canvas: HTMLCanvasElement,
    assets: Assets,
    options: CanvasPlayerOptions,
    life: AbortController,
    MixerClass?: typeof Mixer,
  ) {
    const [{ signal }, { document }] = [life, assets];
    [this.document, this.#assets, this.#options, this.#life] = [document, assets, options, life];
    this.#isPlaying = options.autoplay ?? true;
    this.#player = new Player(document, options);
    this.#pacer = new Pacer(this.#player);
    signal.addEventListener('abort', () => {
      this.#rest();
      this.#mixer?.dispose();
      this.#player.dispose();
    });
    this.#artboard = document.artboard;
    this.#surface = new Surface(canvas, () => this.#guard(() => this.#pageChanged()), signal);

    const host: PointerHost = {
      locate: (onCanvas) => {
        const view = this.#view;
        return { point: view.toSkeleton(onCanvas), isClipped: this.#clips && !view.isOnArtboard(onCanvas) };
      },
      act: (action) => (this.#isPlaying && this.#hasMachine ? this.#guard(() => action(this.instance)) : undefined),
    };
    this.#pointers = new Pointers(canvas, host, signal);
    this.#controls = options.controls && new Controls(options.controls, host, signal);
    if (MixerClass) {
      this.#mixer = new MixerClass(assets.clips, speaker, options.audioContext, (error) =>
        this.#report(asOsseinError(error, 'asset')),
      );
    }
    this.configure(options);
  }

  /** The player underneath, for all else. Reading this wakes it, so that what is then set shows: do not keep it. */
  get instance(): Player {
    this.#pacer.wake();
    this.#request();
    return this.#player;
  }

  get settings(): Readonly<Settings> {
    return this.#settings;
  }

  /** Changes settings in place. */
  configure(changes: Partial<Settings>): void {
    const given = Object.entries(changes).filter(([key, value]) => key in DEFAULT_SETTINGS && value !== undefined);
    const settings: Settings = { ...this.#settings, ...Object.fromEntries(given) };
    if (!(settings.speed >= 0 && settings.speed < Infinity)) {
      throw new OsseinError('call', `the speed cannot be ${settings.speed}; give 0 or more`);
    }
    this.#pacer.wake();
    this.#settings = settings;
    this.#pacer.speed = settings.speed;
    const { background } = settings;
    this.#background = background === null ? this.#artboard.background : parseColor(background, this.#surface.canvas);
    this.#mixer?.setMuted(settings.muted);
    this.#mixer?.setSpeed(this.#isPlaying && settings.speed > 0 ? settings.speed : null);
    this.#request();
  }

  get playing(): boolean {
    return this.#isPlaying;
  }

  /** Starts its time and its sound. */
  play(): void {
    this.#isPlaying = true;
    this.configure({});
  }

  /** Stops its time and its sound, and ignores the pointer. What the page sets still shows. */
  pause(): void {
    this.#isPlaying = false;
    this.#pacer.hold();
    this.#player.pointer('cancel');
    this.configure({});
  }

  /** Plays an animation. A running state machine is stopped. */
  playAnimation(name: string, options: PlayOptions | boolean = {}): void {
    this.instance.play(name, typeof options === 'boolean' ? { loop: options } : options);
  }

  getInput(name: string): types.Value {
    return this.#player.getInput(name);
  }

  getText(slot: string): string | null {
    return this.#player.getText(slot);
  }

  /** The state of each layer. */
  get states(): Record<string, string | null> {
    return this.#player.states;
  }

  /** Null for an unknown bus. `master` is all of them. */
  isBusMuted(bus: string | null): boolean | null {
    const name = bus ?? 'master';
    const isKnown = name === 'master' || this.document.audio.buses.some((each) => [each.id, each.name].includes(name));
    return isKnown ? this.#player.isBusMuted(name) : null;
  }

  boundingBoxes(): types.BoundingBox[] {
    return this.#player.boundingBoxes();
  }

  /** The document's, or for a Spine export the rectangle that frames it. */
  get artboard(): types.Artboard {
    return this.#artboard;
  }

  get currentFit(): Fit {
    return (this.#surface.isFullScreen && this.#settings.fullscreenFit) || this.#settings.fit;
  }

  /** The skeleton point under a point of the viewport. */
  clientToSkeleton(x: number, y: number): types.Point {
    const [box, [width, height]] = [this.#surface.canvas.getBoundingClientRect(), this.#surface.size];
    return this.#view.toSkeleton([((x - box.x) * width) / box.width, ((y - box.y) * height) / box.height]);
  }

  dispose(): void {
    this.#life.abort();
  }

  get #view(): View {
    return new View(this.#artboard, this.#surface.size, this.currentFit);
  }

  get #clips(): boolean {
    return this.#settings.clip ?? !this.document.isExport;
  }

  get #hasMachine(): boolean {
    return this.document.machines.length > 0;
  }

  get #pace(): Pace {
    const { motion } = this.#settings;
    if (!this.#isPlaying) return 'held';
    if (motion === 'reduced' || (motion === 'auto' && this.#surface.prefersReducedMotion)) return 'still';
    return this.#surface.isSeen ? 'running' : 'held';
  }

  #pageChanged(): void {
    const { isSeen } = this.#surface;
    if (isSeen === this.#wasSeen && !isSeen) return;
    this.#wasSeen = isSeen;
    this.#rest();
    if (!isSeen) {
      this.#pacer.hold();
      this.#unseenSince = this.#isPlaying ? performance.now() : undefined;
    } else if (this.#unseenSince !== undefined && this.#settings.catchUp && this.#pace === 'running') {
      const seconds = ((performance.now() - this.#unseenSince) / 1000) * this.#settings.speed;
      this.#player.catchUp(Math.min(seconds, MAX_CATCH_UP_SECONDS), 60 * MAX_CATCH_UP_SECONDS);
    }
    if (isSeen) this.#unseenSince = undefined;
    this.#request();
  }

  /** Unseen, it gets no frame, but a call still has its effects and its events. */
  #request(): void {
    if (this.#life.signal.aborted) return;
    this.#controlsDue = 0;
    clearTimeout(this.#timer);
    if (this.#surface.isSeen) requestTick(this.#ticking);
    else this.#timer = setTimeout(() => this.#tick(performance.now()));
  }

  #rest(): void {
    clearTimeout(this.#timer);
    cancelTick(this.#ticking);
  }

  #tick(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#guard(() => {
      const notices = this.#pacer.play(milliseconds, this.#pace);
      const rest = this.#pacer.restingTime;
      if (rest < SHORTEST_REST) requestTick(this.#ticking);
      else if (rest < Infinity) this.#timer = setTimeout(() => this.#request(), Math.min(rest, 2 ** 30));

      if (this.#hasMachine) this.#pointers.showCursor(this.#player, this.#isPlaying);
      if (this.#hasMachine && (rest >= SHORTEST_REST || milliseconds >= this.#controlsDue)) {
        const view = this.#view;
        this.#controls?.update(this.#player, (point) => view.toCanvas(point));
        this.#controlsDue = milliseconds + CONTROLS_INTERVAL;
      }
      for (const notice of notices) {
        if (this.#life.signal.aborted) break;
        if (notice.kind === 'audio') this.#mixer?.apply(notice);
        if (notice.kind === 'error') this.#report(new OsseinError('script', notice.message));
        try {
          this.#options.onNotice?.(notice);
        } catch (error) {
          reportError(error);
        }
      }
    });
  }

  #scene(): ReturnType<Ticking['scene']> {
    if (this.#life.signal.aborted) return null;
    const [ratio, view, { canvas, context }] = [this.#surface.sharpen(), this.#view, this.#surface];
    let clip: Box = [0, 0, canvas.width, canvas.height];
    if (this.#clips) {
      const edge = (at: number, limit: number) => Math.min(Math.max(Math.round(at * ratio), 0), limit);
      const [x, y, width, height] = view.artboard;
      const [left, top] = [edge(x, canvas.width), edge(y, canvas.height)];
      clip = [left, top, edge(x + width, canvas.width) - left, edge(y + height, canvas.height) - top];
    }
    const draw = () => {
      const frame = this.#player.draw(view.zoom * ratio, view.origin[0] * ratio, view.origin[1] * ratio);
      // A canvas's content is what a screen reader reads in its place.
      const words = frame.batches.flatMap(({ text }) => text?.look.content.slice(0, 1000) ?? []).join('\n');
      if (canvas.textContent !== words) canvas.textContent = words;
      return frame;
    };
    return {
      target: context,
      clip,
      background: this.#background,
      artwork: this.#assets.artwork,
      usesWebGl: this.#settings.renderer !== 'canvas',
      frame: () => this.#guard(draw) ?? null,
      repaint: () => this.#request(),
    };
  }

  /** What the page did not call has nobody to throw to. */
  #guard<T>(work: () => T): T | undefined {
    try {
      return this.#life.signal.aborted ? undefined : work();
    } catch (thrown) {
      const error = asOsseinError(thrown, 'call');
      this.#report(error);
      if (error.kind === 'runtime') this.dispose();
      return undefined;
    }
  }

  #report(error: OsseinError): void {
    if (this.#life.signal.aborted || this.#reported.has(error.message) || this.#reported.size >= MAX_ERRORS) return;
    this.#reported.add(error.message);
    (this.#options.onError ?? console.error)(error);
  }
}
