// Which of the WebAssembly modules a document needs.

import { Runtime } from './runtime.js';

/** The middle two are the kinds of Spine export. */
export const PARTS = ['openBone', 'json', 'skel', 'scripts'] as const;

type Part = (typeof PARTS)[number];

export type Needs = Record<Part, boolean>;

/** A guess from a file's bytes, made before there is a module to read it. Loading corrects one that is too low. */
export function sniff(bytes: Uint8Array): Needs {
  const text = new TextDecoder('latin1').decode(bytes);
  if (text.startsWith('OBNB')) {
    const hasKey = (key: string) => text.includes(String.fromCharCode(key.length) + key);
    return { openBone: true, json: hasKey('rig') && hasKey('spine'), skel: false, scripts: hasKey('code') };
  }
  // After a hash of eight bytes comes the editor's version, with its length.
  if (/^[^]{9}\d\.\d/.test(text) && text.charCodeAt(8) < 32) {
    return { openBone: false, json: false, skel: true, scripts: false };
  }
  const json = /"spine"\s*:\s*"/.test(text);
  const openBone = !json || /"format"\s*:\s*"openbone"/.test(text);
  return { openBone, json, skel: false, scripts: openBone && /"scripts"\s*:\s*\[\s*\{/.test(text) };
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
  new Build(['openBone'], () => new URL('./openbone.wasm', import.meta.url)),
  new Build(['json'], () => new URL('./spine-json.wasm', import.meta.url)),
  new Build(['skel'], () => new URL('./spine-skel.wasm', import.meta.url)),
  new Build(['openBone', 'json', 'skel'], () => new URL('./rig.wasm', import.meta.url)),
  new Build(['openBone', 'scripts'], () => new URL('./openbone-scripts.wasm', import.meta.url)),
  new Build(PARTS, () => new URL('./rig-scripts.wasm', import.meta.url)),
];

/** One that the page already has, if it will do, and otherwise the smallest that will. */
export function buildFor(needs: Needs): Build {
  const able = BUILDS.filter(({ parts }) => PARTS.every((part) => parts.includes(part) || !needs[part]));
  return able.find((build) => build.isAskedFor) ?? able[0]!;
}
