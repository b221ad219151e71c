// Which of the WebAssembly modules a document needs.

import { Runtime } from './runtime.js';

/** The two encodings of a document, the two of a Spine export, and what only some documents need. */
export const PARTS = ['obone', 'obonb', 'json', 'skel', 'blending', 'scripts'] as const;

export type Part = (typeof PARTS)[number];

/** A module with these can also say why a file does not load. */
export const ANY_DOCUMENT: readonly Part[] = ['obone', 'obonb', 'blending'];

const SIGNS_OF_BLENDING = /"(mask"\s*:\s*\[|additive"\s*:\s*true|weight"\s*:\s*"|curve"\s*:\s*"ease)/;

/** A guess from a file's bytes, made before there is a module to read it. Loading corrects one that is too low. */
export function sniff(bytes: Uint8Array): Set<Part> {
  const text = new TextDecoder('latin1').decode(bytes);
  const obonb = text.startsWith('OBNB');
  // After a hash of eight bytes comes the editor's version, with its length.
  if (!obonb && /^[^]{9}\d\.\d/.test(text) && text.charCodeAt(8) < 32) return new Set(['skel']);

  const has = (word: string) => text.includes(obonb ? String.fromCharCode(word.length) + word : `"${word}"`);
  const json = obonb ? has('rig') && has('spine') : /"spine"\s*:\s*"/.test(text);
  const isDocument = obonb || /"format"\s*:\s*"openbone"/.test(text);
  // What looks like nothing known gets a module that can say what it is.
  if (!isDocument) return new Set(json ? ['json'] : ANY_DOCUMENT);
  const needs = {
    obone: !obonb,
    obonb,
    json,
    skel: false,
    blending: ['blend2d', 'direct', 'sync', 'interrupt'].some(has) || SIGNS_OF_BLENDING.test(text),
    scripts: obonb ? has('code') : /"scripts"\s*:\s*\[\s*\{/.test(text),
  };
  return new Set(PARTS.filter((part) => needs[part]));
}

/** A module, which is fetched when it is first asked for, and again if that fails or it traps. */
export class Build {
  #runtime: Promise<Runtime> | undefined;

  constructor(
    readonly parts: readonly Part[],
    readonly url: () => URL,
  ) {}

  get isAskedFor(): boolean {
    return this.#runtime !== undefined;
  }

  async runtime(): Promise<Runtime> {
    const asked = (this.#runtime ??= Runtime.load(this.url()));
    let runtime: Runtime | undefined;
    try {
      runtime = await asked;
    } finally {
      if (this.#runtime === asked && (!runtime || runtime.isBroken)) this.#runtime = undefined;
    }
    return runtime.isBroken ? this.runtime() : runtime;
  }
}

// Smallest first. Each URL is written out, so that a bundler finds the file.
const BUILDS = [
  new Build(['obone'], () => new URL('./plain-obone.wasm', import.meta.url)),
  new Build(['obonb'], () => new URL('./plain-obonb.wasm', import.meta.url)),
  new Build(['skel'], () => new URL('./spine-skel.wasm', import.meta.url)),
  new Build(['json'], () => new URL('./spine-json.wasm', import.meta.url)),
  new Build(ANY_DOCUMENT, () => new URL('./openbone.wasm', import.meta.url)),
  new Build([...ANY_DOCUMENT, 'json', 'skel'], () => new URL('./rig.wasm', import.meta.url)),
  new Build(['obone', 'obonb', 'scripts'], () => new URL('./plain-scripts.wasm', import.meta.url)),
  new Build([...ANY_DOCUMENT, 'scripts'], () => new URL('./openbone-scripts.wasm', import.meta.url)),
  new Build(PARTS, () => new URL('./rig-scripts.wasm', import.meta.url)),
];

/** One that the page already has, if it will do, and otherwise the smallest that will. */
export function buildFor(needs: Set<Part>): Build {
  const able = BUILDS.filter(({ parts }) => [...needs].every((part) => parts.includes(part)));
  return able.find((build) => build.isAskedFor) ?? able[0]!;
}
