// Documents with their images and sounds, loaded once for all the players of a page.

import { OsseinDocument, type LoadOptions } from '../core/document.js';
import { absolute } from '../core/files.js';
import type { Runtime } from '../core/runtime.js';
import { Artwork } from '../draw/artwork.js';
import { forgetArtwork, releaseContext, typesetter } from '../draw/painter.js';
import { Clips } from '../sound/clips.js';

export type Source = string | URL | Uint8Array | OsseinDocument;

export interface Assets {
  document: OsseinDocument;
  artwork: Artwork;
  clips: Clips;
}

interface Entry {
  key: unknown[];
  assets: Promise<Assets>;
  borrowers: number;
  runtime?: Runtime;
}

const entries = new Set<Entry>();

/** Lends a document until the signal. */
export function borrow(source: Source, options: LoadOptions, signal: AbortSignal): Promise<Assets> {
  signal.throwIfAborted();
  const identify = (url: unknown) => (typeof url === 'string' || url instanceof URL ? absolute(url).href : url);
  const key = [...[source, options.atlas, options.baseUrl].map(identify), options.scripts ?? true, options.resolveUrl];
  const entry =
    [...entries].find((each) => !each.runtime?.isBroken && each.key.every((part, at) => part === key[at])) ??
    add(key, source, options);
  entry.borrowers++;
  signal.addEventListener('abort', () => {
    // An element that is moved, or that changes its animation, lets go and borrows again at once.
    setTimeout(() => --entry.borrowers || remove(entry, source));
  });
  return entry.assets;
}

function add(key: unknown[], source: Source, options: LoadOptions): Entry {
  const load = async () => {
    const document = source instanceof OsseinDocument ? source : await OsseinDocument.open(source, options);
    entry.runtime = document.handle.runtime;
    return { document, artwork: await Artwork.load(document), clips: new Clips(document) };
  };
  const entry: Entry = { key, assets: Promise.resolve().then(load), borrowers: 0 };
  // What has failed is tried afresh by whoever asks next.
  entry.assets.catch(() => entries.delete(entry));
  entries.add(entry);
  return entry;
}

function remove(entry: Entry, source: Source): void {
  entries.delete(entry);
  const free = ({ document, artwork }: Assets) => {
    forgetArtwork(artwork);
    artwork.dispose();
    if (document !== source) document.dispose();
  };
  entry.assets.then(free, () => {});
  if (entries.size === 0) {
    typesetter.clear();
    releaseContext();
  }
}
