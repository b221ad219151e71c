import { OsseinError, asOsseinError } from '../core/error.js';
import type { PlayOptions } from '../core/player.js';
import type * as types from '../core/types.js';
import {
  ATTRIBUTES,
  FLAGS,
  LIVE_ATTRIBUTES,
  autoplays,
  loadingOptions,
  propertyOf,
  settingsOf,
  skinsOf,
  valuesOf,
} from './attributes.js';
import { CanvasPlayer, type CanvasPlayerOptions, type Settings } from './canvas-player.js';

export interface OsseinEventMap {
  'ossein-load': CustomEvent<null>;
  'ossein-event': CustomEvent<Omit<types.EventNotice, 'kind'>>;
  'ossein-state': CustomEvent<Omit<types.StateNotice, 'kind'>>;
  'ossein-input': CustomEvent<Omit<types.InputNotice, 'kind'>>;
  'ossein-complete': CustomEvent<Omit<types.CompleteNotice, 'kind'>>;
  'ossein-log': CustomEvent<{ script: string; message: string }>;
  'openbone-load': OsseinEventMap['ossein-load'];
  'openbone-event': OsseinEventMap['ossein-event'];
  'openbone-state': OsseinEventMap['ossein-state'];
}

const STYLE = `
:host{display:inline-block;position:relative;width:400px;height:300px}
:host([hidden]){display:none}
canvas,div,button,input{position:absolute;inset:0;width:100%;height:100%;margin:0}
canvas{border-radius:inherit;-webkit-tap-highlight-color:transparent}
div{pointer-events:none;overflow:clip;direction:ltr}
span{position:absolute;border-radius:8px}
span:has(:focus-visible){outline:2px solid CanvasText;box-shadow:0 0 0 4px Canvas}
button,input{opacity:0}`;

/** So that a server can import this module while it renders a page. */
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/** `<ossein-player>`. Calls that are made before it has loaded are kept, and carried out before its first frame. */
export class OsseinPlayerElement extends Base {
  static observedAttributes = ATTRIBUTES;

  // A framework removes an attribute that it is given `false` for, unless there is a property to set.
  static {
    for (const name of ATTRIBUTES) {
      Object.defineProperty(this.prototype, propertyOf(name), {
        get(this: Element) {
          return valuesOf(this)[propertyOf(name)];
        },
        set(this: Element, value: unknown) {
          const isAbsent = value === undefined || value === null || (value === false && FLAGS.includes(name));
          if (isAbsent) this.removeAttribute(name);
          else this.setAttribute(name, String(value));
        },
      });
    }
  }

  declare src: string;
  declare atlas: string | undefined;
  declare stateMachine: string | undefined;
  declare animation: string | undefined;
  declare scripts: boolean;
  declare audio: boolean;
  declare seed: number | undefined;
  /** Names, separated by commas. */
  declare skin: string | undefined;
  declare autoplay: boolean;
  declare fit: Settings['fit'];
  declare fullscreenFit: Settings['fullscreenFit'] | 'same';
  declare clip: Settings['clip'];
  declare background: Settings['background'];
  declare renderer: Settings['renderer'];
  declare motion: Settings['motion'];
  declare catchUp: boolean;
  declare muted: boolean;
  declare speed: number;

  /** A context to play through, in place of the shared one. Set it before `src`. */
  declare audioContext: AudioContext | undefined;
  /** Gives another URL for a path, such as a bundler's. Set it before `src`. */
  declare resolveUrl: CanvasPlayerOptions['resolveUrl'];

  readonly #canvas = document.createElement('canvas');
  readonly #controls = document.createElement('div');
  readonly #internals = this.attachInternals?.();
  #player: CanvasPlayer | null = null;
  #life: AbortController | undefined;
  #kept: ((player: CanvasPlayer) => void)[] = [];
  #loading = newLoading();

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    // Unlike a style element, this needs nothing of a page's content security policy.
    if (root.adoptedStyleSheets) root.adoptedStyleSheets = [new CSSStyleSheet()];
    this.#shape([4, 3]);
    this.#canvas.part?.add('canvas');
    root.append(this.#canvas, this.#controls);
  }

  /** @internal */
  protected hostStyle(style: string): string {
    return style;
  }

  /** @internal */
  protected loadingOptions(): CanvasPlayerOptions {
    return { ...loadingOptions(this), resolveUrl: this.resolveUrl };
  }

  /** @internal */
  connectedCallback(): void {
    // What a page set before this class was defined hides the accessor.
    for (const property of ATTRIBUTES.map(propertyOf).filter((each) => Object.hasOwn(this, each))) {
      const value = Reflect.get(this, property);
      Reflect.deleteProperty(this, property);
      Reflect.set(this, property, value);
    }
    this.#reload();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#unload();
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (value === before) return;
    if (!LIVE_ATTRIBUTES.includes(name)) return this.#reload();
    const player = this.#player;
    if (!player) return;
    this.#attempt(() => {
      if (name === 'skin') this.#dress(player);
      else if (name === 'autoplay') player[autoplays(this) ? 'play' : 'pause']();
      else player.configure(settingsOf(this));
    });
  }

  /** Null until it has loaded. */
  get player(): CanvasPlayer | null {
    return this.#player;
  }

  /** Kept when the present document has loaded, and broken if it cannot be. */
  get ready(): Promise<CanvasPlayer> {
    return this.#loading.promise;
  }

  play(): void {
    this.#call((player) => player.play());
  }

  pause(): void {
    this.#call((player) => player.pause());
  }

  /** Undefined until it has loaded. */
  getInput(name: string): types.Value | undefined {
    return this.#player?.getInput(name);
  }

  setInput(name: string, value: types.Value): void {
    this.#call(({ instance }) => instance.setInput(name, value));
  }

  fire(trigger: string): void {
    this.#call(({ instance }) => instance.fire(trigger));
  }

  /** What a slot says, if it has loaded and shows a text. */
  getText(slot: string): string | null {
    return this.#player?.getText(slot) ?? null;
  }

  /** Replaces a slot's template, or brings its own back. `{name}` in it stands for an input. */
  setText(slot: string, template: string | null): void {
    this.#call(({ instance }) => instance.setText(slot, template));
  }

  /** Sets the `skin` attribute. */
  setSkin(names: string | string[] | null): void {
    this.skin = names?.toString();
  }

  /** Fades to an animation. A running state machine is stopped. */
  playAnimation(name: string, options?: PlayOptions): void {
    this.#call((player) => player.playAnimation(name, options));
  }

  /** Sets the `muted` attribute. */
  setMuted(muted: boolean): void {
    this.muted = Boolean(muted);
  }

  get buses(): { name: string; muted: boolean }[] {
    return this.#player?.document.audio.buses.map(({ id, name }) => ({ name, muted: this.isBusMuted(id)! })) ?? [];
  }

  /** Null for an unknown bus, and until it has loaded. Null or `master` is all the buses. */
  isBusMuted(bus: string | null): boolean | null {
    return this.#player?.isBusMuted(bus) ?? null;
  }

  /** Returns what `isBusMuted` then does. */
  setBusMuted(bus: string | null, state: boolean | 'toggle' = true): boolean | null {
    this.#call((player) => {
      const isMuted = player.isBusMuted(bus);
      if (isMuted !== null) player.instance.setBusMuted(bus ?? 'master', state === 'toggle' ? !isMuted : state);
    });
    return this.isBusMuted(bus);
  }

  toggleBus(bus: string | null): boolean | null {
    return this.setBusMuted(bus, 'toggle');
  }

  #call(call: (player: CanvasPlayer) => void): void {
    if (this.#player) call(this.#player);
    else if (!this.#loading.isSettled) this.#kept.push(call);
  }

  #unload(): void {
    this.#life?.abort();
    this.#player = null;
    // This also clears it.
    this.#canvas.width = 0;
    this.#canvas.textContent = '';
    if (this.#loading.isSettled) this.#loading = newLoading();
  }

  #reload(): void {
    this.#unload();
    const { signal } = (this.#life = new AbortController());
    // Attributes that are set together cause one load.
    queueMicrotask(() => {
      if (signal.aborted || !this.isConnected) return;
      this.#load(signal).catch((thrown: unknown) => {
        if (signal.aborted) return;
        const { message, findings } = asOsseinError(thrown, 'load');
        const error = new OsseinError('load', message, findings);
        this.#kept = [];
        this.#loading.settle(error);
        this.#fail(error);
      });
    });
  }

  async #load(signal: AbortSignal): Promise<void> {
    const options = this.loadingOptions();
    if (!options.src) return;
    const player = await CanvasPlayer.create(this.#canvas, {
      ...options,
      ...settingsOf(this),
      signal,
      audioContext: this.audioContext,
      controls: this.#controls,
      onReady: (ready) => {
        if (signal.aborted) return;
        this.#player = ready;
        ready.configure(settingsOf(this));
        if (!autoplays(this)) ready.pause();
        this.#attempt(() => this.#dress(ready));
        for (const call of this.#kept.splice(0)) this.#attempt(() => call(ready));
      },
      onNotice: ({ kind, ...detail }) =>
        ['event', 'state', 'input', 'complete', 'log'].includes(kind) && this.#tell(kind, detail),
      onError: (error) => this.#fail(error),
    });
    if (signal.aborted) return;
    this.#shape(player.artboard.size);
    if (this.#internals) {
      this.#internals.role = this.#controls.firstChild || this.#canvas.firstChild ? 'group' : 'img';
      this.#internals.ariaLabel = player.document.name;
    }
    this.#loading.settle(player);
    this.#tell('load', null);
  }

  /** As with an image, a side that is styled `auto` follows the other. */
  #shape([width, height]: types.Point): void {
    const style = `${this.hostStyle(STYLE)}:host{aspect-ratio:${width}/${height}}`;
    this.shadowRoot!.adoptedStyleSheets?.[0]?.replaceSync(style);
  }

  /** With an unknown name, only the default skin shows. */
  #dress({ instance, document }: CanvasPlayer): void {
    instance.setSkins([]);
    instance.setSkins(skinsOf(this, document.skins));
  }

  #attempt(call: () => void): void {
    try {
      call();
    } catch (error) {
      this.#fail(asOsseinError(error, 'call'));
    }
  }

  #tell(what: string, detail: unknown): void {
    for (const prefix of ['load', 'event', 'state'].includes(what) ? ['ossein', 'openbone'] : ['ossein']) {
      this.dispatchEvent(new CustomEvent(`${prefix}-${what}`, { detail, bubbles: true, composed: true }));
    }
  }

  /** As for an image, it does not bubble, or it would pass for an uncaught exception. */
  #fail(error: OsseinError): void {
    const event = new ErrorEvent('error', { error, message: error.message, cancelable: true });
    if (this.dispatchEvent(event)) console.error(`<${this.localName}>: ${error.message}`);
  }
}

function newLoading() {
  let settle!: (result: CanvasPlayer | OsseinError) => void;
  const promise = new Promise<CanvasPlayer>((resolve, reject) => {
    settle = (result) => {
      loading.isSettled = true;
      if (result instanceof OsseinError) reject(result);
      else resolve(result);
    };
  });
  // A page that does not wait for it hears of a failure through the event.
  promise.catch(() => {});
  const loading = { promise, settle, isSettled: false };
  return loading;
}

/** Registers the element under another tag, such as `openbone-player`. A tag that is taken is left alone. */
export function definePlayerElement(tag = 'ossein-player', element = OsseinPlayerElement): void {
  const registry = globalThis.customElements;
  // A class can have only one tag.
  if (registry && !registry.get(tag))
    registry.define(tag, registry.getName?.(element) === null ? element : class extends element {});
}
