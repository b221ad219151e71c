// Reading files, in a browser or in Node.

import { OsseinError, messageOf, type ErrorKind } from './error.js';

interface NodeModules {
  'node:fs/promises': { readFile(path: string): Promise<Uint8Array<ArrayBuffer>> };
  'node:url': { pathToFileURL(path: string): { href: string }; fileURLToPath(url: string): string };
}

/** Asked for at run time, so that no bundler tries to bring it into a page. */
const node = (globalThis as { process?: { getBuiltinModule?<K extends keyof NodeModules>(name: K): NodeModules[K] } })
  .process?.getBuiltinModule;

/** A URL as a page would read it. In Node, what has no scheme is a path. */
export function absolute(source: string | URL): URL {
  const text = String(source);
  try {
    if (node && !/^[a-z][a-z+.-]+:/i.test(text)) return new URL(node('node:url').pathToFileURL(text).href);
    return new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw new OsseinError('load', `${JSON.stringify(text)} is not a URL`);
  }
}

/** What to call a URL in a message. */
export const shown = (url: URL): string => (url.protocol === 'data:' ? 'a data: URL' : url.href);

export async function read(url: URL, kind: ErrorKind = 'load'): Promise<Uint8Array<ArrayBuffer>> {
  try {
    if (node && url.protocol === 'file:') {
      return await node('node:fs/promises').readFile(node('node:url').fileURLToPath(url.href));
    }
    const response = await fetch(url.href);
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    // A browser does not tell a script why a request failed.
    const why = error instanceof TypeError ? `${error.message}; check the network, and CORS` : messageOf(error);
    throw new OsseinError(kind, `${shown(url)} cannot be read: ${why}`);
  }
}
