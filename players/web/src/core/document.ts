import { ANY_DOCUMENT, buildFor, sniff, type Build, type Part } from './builds.js';
import { OsseinError, messageOf } from './error.js';
import { absolute, read, shown } from './files.js';
import { Handle, type Argument } from './runtime.js';
import type { Artboard, Finding, Font, MachineInfo, SoundBank, Texture } from './types.js';

export type FileKind = 'document' | 'image' | 'font' | 'audio';

export interface LoadOptions {
  /** A Spine export's atlas. Without it, that is the `.atlas` of the export's own name. */
  atlas?: string | URL | undefined;
  /** False turns the document's scripts off, and saves fetching their engine. */
  scripts?: boolean | undefined;
  /** What the document's paths start from, if that is not where it came from. */
  baseUrl?: string | URL | undefined;
  /** Gives another URL for a path, or nothing to leave it as it is. It also sees the document's and the atlas's. */
  resolveUrl?: ((path: string, kind: FileKind) => string | URL | null | undefined) | undefined;
}

interface Contents {
  name: string;
  artboard: Artboard;
  machines: MachineInfo[];
  animations: { name: string; duration: number }[];
  events: string[];
  skins: string[];
  scripts: string[];
  textures: Texture[];
  fonts: Font[];
  audio: SoundBank;
}

/** The smallest modules have no words for a failure, and give nothing. */
type Loaded =
  | undefined
  | { handle: number; contents: Contents }
  | { message: string; isElsewhere: boolean; missingFile: string | null; findings: Finding[] };

/** A file's name as part of a URL. What is escaped already stays as it is. */
const escaped = (name: string) => name.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent);

/** A document's bytes, and the files beside it that have been fetched so far. */
export class Bundle {
  readonly files = new Map<string, Uint8Array>();
  atlas: string | undefined;

  private constructor(
    readonly bytes: Uint8Array,
    /** What to call it in a message. */
    readonly title: string,
    readonly fileName: string,
    readonly locate: (path: string, kind: FileKind) => URL,
  ) {}

  static async read(source: string | URL | Uint8Array, options: LoadOptions): Promise<Bundle> {
    const { atlas, baseUrl, resolveUrl } = options;
    const path = ArrayBuffer.isView(source) ? '' : String(source);
    const url = absolute(path || './');
    // Nothing can be relative to a `data:` or `blob:` URL.
    const base = baseUrl ? absolute(baseUrl) : url.pathname.startsWith('/') ? url : absolute('./');
    const locate = (name: string, kind: FileKind) =>
      new URL(resolveUrl?.(name, kind) ?? (/^\w\w+:/.test(name) ? name : escaped(name)), base);
    const from = (name: string | URL) => absolute(resolveUrl?.(String(name), 'document') ?? name);

    const [bytes, atlasBytes] = await Promise.all([
      ArrayBuffer.isView(source) ? source : read(from(source)),
      atlas && read(from(atlas)),
    ]);
    const fileName = url.pathname.startsWith('/') ? decodeURIComponent(escaped(url.pathname.split('/').pop()!)) : '';
    const title = !path ? 'the document' : resolveUrl ? path : shown(url);
    const bundle = new Bundle(bytes, title, fileName, locate);
    if (atlas && atlasBytes) {
      // Its pages are looked for in the folder of this name.
      const isResolved = resolveUrl?.(String(atlas), 'document');
      bundle.atlas = isResolved
        ? String(atlas)
        : absolute(atlas).href.replace(/^(data|blob):.*|[?#].*/s, '') || 'atlas';
      bundle.files.set(bundle.atlas, atlasBytes);
    }
    return bundle;
  }

  arguments(hasClock: boolean): Argument[] {
    return [this.bytes, this.fileName, hasClock, this.atlas, ...[...this.files].flat()];
  }

  /** Fetches what a loader has asked for. False if it asked for nothing new. */
  async supply(name: string | null): Promise<boolean> {
    if (name === null || this.files.has(name)) return false;
    try {
      this.files.set(name, await read(this.locate(name, 'document')));
    } catch (error) {
      const advice = name.endsWith('.atlas') ? '; name its atlas' : '';
      throw new OsseinError('load', `${this.title} needs ${name}, but ${messageOf(error)}${advice}`);
    }
    return true;
  }
}

/** A loaded file. It never changes, and any number of players can share it. */
export class OsseinDocument {
  /** Its title. */
  declare readonly name: string;
  declare readonly artboard: Artboard;
  declare readonly machines: MachineInfo[];
  declare readonly animations: { name: string; duration: number }[];
  declare readonly events: string[];
  declare readonly skins: string[];
  declare readonly scripts: string[];
  declare readonly textures: Texture[];
  declare readonly fonts: Font[];
  declare readonly audio: SoundBank;

  private constructor(
    contents: Contents,
    /** @internal */
    readonly handle: Handle,
    /** Where one of its images, fonts or sounds is. */
    readonly locate: (path: string, kind: FileKind) => URL,
    /** Whether it is a Spine export by itself. */
    readonly isExport: boolean,
    readonly runsScripts: boolean,
  ) {
    Object.assign(this, contents);
  }

  /** Loads a document or a Spine export from a URL, a path in Node, or bytes. Images and sounds are not read. */
  static async open(source: string | URL | Uint8Array, options: LoadOptions = {}): Promise<OsseinDocument> {
    // A page must not stall, so there a clock stands behind the scripts' counted budget. A test must not vary.
    return this.from(await Bundle.read(source, options), options, buildFor, typeof window !== 'undefined');
  }

  /** @internal */
  static async from(
    bundle: Bundle,
    { scripts = true }: LoadOptions,
    choose: (needs: Set<Part>) => Build,
    hasClock: boolean,
  ): Promise<OsseinDocument> {
    const needs = sniff(bundle.bytes);
    const isExport = !needs.has('obone') && !needs.has('obonb');
    const need = (...parts: Part[]) => parts.forEach((part) => needs.add(part));
    if (!scripts) needs.delete('scripts');
    for (;;) {
      const build = choose(needs);
      const runtime = await build.runtime();
      const [loaded] = runtime.call<Loaded>(0, 'load', ...bundle.arguments(hasClock));
      if (!loaded) {
        need(...ANY_DOCUMENT);
      } else if ('handle' in loaded) {
        const handle = new Handle(runtime, loaded.handle, 'unload');
        if (!scripts || build.parts.includes('scripts') || loaded.contents.scripts.length === 0) {
          return new OsseinDocument(loaded.contents, handle, bundle.locate, isExport, scripts);
        }
        handle.dispose();
        need('scripts');
      } else if (
        !(needs.has('json') && needs.has('skel')) &&
        loaded.findings.some(({ code }) => code === 'feature-off')
      ) {
        need(...ANY_DOCUMENT, 'json', 'skel');
      } else if (!(await bundle.supply(loaded.missingFile))) {
        const isBadJson = !loaded.isElsewhere && loaded.findings[0]?.code === 'syntax';
        const message = `${bundle.title}: ${loaded.message}${isBadJson ? jsonFault(bundle.bytes) : ''}`;
        throw new OsseinError('load', message, loaded.findings);
      }
    }
  }

  /** Frees it now, and not when it is collected. Its players go on. */
  dispose(): void {
    this.handle.dispose();
  }
}

/** The small modules leave it to the browser to say what is wrong with JSON. */
function jsonFault(bytes: Uint8Array): string {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return '';
  } catch (error) {
    return ` (${messageOf(error)})`;
  }
}
