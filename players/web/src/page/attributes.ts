// What an element's attributes mean.

import { FITS, type Fit } from '../draw/view.js';
import type { CanvasPlayerOptions, Settings } from './canvas-player.js';

/** A change to one of these starts the player afresh. */
export const LOADING_ATTRIBUTES = ['src', 'atlas', 'state-machine', 'animation', 'scripts', 'audio', 'seed'];

export const LIVE_ATTRIBUTES = [
  'skin',
  'autoplay',
  'fit',
  'fullscreen-fit',
  'clip',
  'background',
  'renderer',
  'motion',
  'catch-up',
  'muted',
  'speed',
];

export const ATTRIBUTES = [...LOADING_ATTRIBUTES, ...LIVE_ATTRIBUTES];

/** These are off when they are absent. */
export const FLAGS = ['muted', 'catch-up'];

/** The element's property for an attribute. */
export const propertyOf = (attribute: string): string => attribute.replace(/-(.)/, (_, letter) => letter.toUpperCase());

const isOff = (value: string | null) => ['false', 'off', 'none'].includes(value!);

/** Frameworks write a false flag as the word. */
const isSet = (element: Element, name: string) => element.hasAttribute(name) && !isOff(element.getAttribute(name));

export const autoplays = (element: Element): boolean => !isOff(element.getAttribute('autoplay'));

export function loadingOptions(element: Element): CanvasPlayerOptions & { src: string } {
  const text = (name: string) => element.getAttribute(name) || undefined;
  return {
    src: text('src') ?? '',
    atlas: text('atlas'),
    stateMachine: text('state-machine'),
    animation: text('animation'),
    scripts: !isOff(element.getAttribute('scripts')),
    audio: !isOff(element.getAttribute('audio')),
    seed: text('seed') === undefined ? undefined : Number(text('seed')),
  };
}

export function settingsOf(element: Element): Settings {
  const get = (name: string) => element.getAttribute(name);
  const fit = (value: string) => (FITS.includes(value) ? (value as Fit) : null);
  const [motion, speed] = [get('motion'), Number(get('speed') || 1)];
  return {
    fit: fit(get('fit') ?? 'contain') ?? 'auto',
    fullscreenFit: fit(get('fullscreen-fit') ?? 'auto'),
    clip: get('clip') === null ? null : !isOff(get('clip')),
    background: get('background'),
    renderer: get('renderer') === 'canvas' ? 'canvas' : 'webgl',
    motion: motion === 'full' || motion === 'reduced' ? motion : 'auto',
    catchUp: isSet(element, 'catch-up'),
    muted: isSet(element, 'muted'),
    speed: speed >= 0 && speed < Infinity ? speed : 1,
  };
}

/** What each attribute means now, by its property. */
export const valuesOf = (element: Element): Record<string, unknown> => ({
  ...loadingOptions(element),
  ...settingsOf(element),
  autoplay: autoplays(element),
  skin: element.getAttribute('skin') ?? undefined,
});

/** Names are separated by commas, unless all of it is one skin's name. */
export function skinsOf(element: Element, known: string[]): string[] {
  const list = element.getAttribute('skin') ?? '';
  return (known.includes(list) ? [list] : list.split(',').map((name) => name.trim())).filter(Boolean);
}
