import type { Finding } from './types.js';

/**
 * - `load`: the document cannot be played.
 * - `asset`: an image, a font or a sound is left out.
 * - `script`: a script threw, or ran past a limit.
 * - `call`: a name or a value was refused, and nothing changed.
 * - `runtime`: the WebAssembly module stopped, and its players with it.
 */
export type ErrorKind = 'load' | 'asset' | 'script' | 'call' | 'runtime';

export class OsseinError extends Error {
  override name = 'OsseinError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** All that the loader found, if it refused the document. */
    readonly findings: Finding[] = [],
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const asOsseinError = (error: unknown, kind: ErrorKind): OsseinError =>
  error instanceof OsseinError ? error : new OsseinError(kind, messageOf(error));
