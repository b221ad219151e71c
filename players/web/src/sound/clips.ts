import type { OsseinDocument } from '../core/document.js';
import { OsseinError, messageOf } from '../core/error.js';
import { read } from '../core/files.js';

/** A document's audio files, each fetched and decoded once. */
export class Clips {
  readonly #bySource = new Map<string, Promise<AudioBuffer>>();
  #decoder: BaseAudioContext | undefined;

  constructor(readonly document: OsseinDocument) {}

  /** One that has failed is tried again. An unknown asset gives nothing. */
  get(asset: string): Promise<AudioBuffer> | undefined {
    const source = this.document.audio.assets.find(({ id }) => id === asset)?.source;
    if (source === undefined) return undefined;
    if (!this.#bySource.has(source)) {
      const fail = (error: unknown) => {
        this.#bySource.delete(source);
        throw new OsseinError('asset', `the sound "${asset}" is left out: ${messageOf(error)}`);
      };
      this.#bySource.set(source, this.#decode(source).catch(fail));
    }
    return this.#bySource.get(source);
  }

  async #decode(source: string): Promise<AudioBuffer> {
    const bytes = await read(this.document.locate(source, 'audio'));
    // This kind of context needs no gesture, and any other can play what it decodes.
    return (this.#decoder ??= new OfflineAudioContext(1, 1, 48_000)).decodeAudioData(bytes.buffer);
  }
}
