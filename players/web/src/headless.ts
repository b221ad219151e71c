// Playing and testing documents with no page: in Node, or in a worker.

import { Build, PARTS } from './core/builds.js';
import { Bundle, OsseinDocument, type LoadOptions } from './core/document.js';
import { OsseinError } from './core/error.js';
import { absolute, read } from './core/files.js';
import { Player, type StartOptions } from './core/player.js';
import type { Finding, Notice } from './core/types.js';

export * from './core/index.js';

const TOOLS = new Build(PARTS, () => new URL('./tools.wasm', import.meta.url));

const loadWithTools = (bundle: Bundle, options: LoadOptions) =>
  OsseinDocument.from(bundle, options, () => TOOLS, false);

/** A player under test, which takes the lines of a scenario and the calls of a player in any mix. */
export class Rehearsal extends Player {
  private constructor(document: OsseinDocument, options: StartOptions) {
    super(document, options);
  }

  static async open(source: string | URL | Uint8Array, options: LoadOptions & StartOptions = {}): Promise<Rehearsal> {
    return new Rehearsal(await loadWithTools(await Bundle.read(source, options), options), options);
  }

  /** @internal */
  protected override get startingCall(): string {
    return 'rehearse';
  }

  /** Plays lines such as `click button` and `expect state hover`. The first that fails throws, and says why. */
  run(lines: string): void {
    this.handle.ask('run', lines);
  }

  /** What an expectation would look through now. */
  get heard(): Notice[] {
    return this.handle.runtime.call(this.handle.number, 'heard');
  }
}

/** Looks for every fault in a document, as `ossein check` does. It does not look for images or sounds. */
export async function check(source: string | URL | Uint8Array, options: LoadOptions = {}): Promise<Finding[]> {
  const bundle = await Bundle.read(source, options);
  // Loading fetches the rig and the atlas. What it finds, the check finds again.
  await loadWithTools(bundle, options).then(
    (document) => document.dispose(),
    (error: unknown) => {
      if (!(error instanceof OsseinError && error.findings.length > 0)) throw error;
    },
  );
  return (await TOOLS.runtime()).call<Finding[]>(0, 'check', ...bundle.arguments(false))[0]!;
}

export interface TraceReport {
  cases: number;
  samples: number;
  /** The first difference of each case that has one. The trace passes if there are none. */
  differences: string[];
}

/** Plays the cases of a trace and compares them with its samples, as `ossein trace --check` does. */
export async function checkTrace(source: string | URL): Promise<TraceReport> {
  const url = absolute(source);
  const bytes = await read(url);
  const stream = new Blob([bytes]).stream();
  const plain = bytes[0] === 0x1f ? stream.pipeThrough(new DecompressionStream('gzip')) : stream;
  const trace = (await new Response(plain).json()) as { document: string; atlas?: string };

  const bundle = await Bundle.read(new URL(trace.document, url), {});
  if (trace.atlas) bundle.files.set((bundle.atlas = trace.atlas), await read(new URL(trace.atlas, url)));
  (await loadWithTools(bundle, {})).dispose();
  const files = ['trace', bytes, trace.document, bundle.bytes, ...[...bundle.files].flat()];
  return (await TOOLS.runtime()).call<TraceReport>(0, 'trace', 'trace', ...files)[0]!;
}
