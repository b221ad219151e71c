import type { OsseinDocument } from '../core/document.js';
import { OsseinError, messageOf } from '../core/error.js';
import { read } from '../core/files.js';
import type { Font, Texture } from '../core/types.js';

/** Pixels, and how to sample them. */
export interface Picture {
  image: ImageBitmap | HTMLCanvasElement;
  /** None for a text, which is smooth and clamped. */
  texture?: Texture;
}

let artworks = 0;

/** A document's images and fonts, decoded. An image that fails is drawn as opaque white, and a font gives way. */
export class Artwork {
  /** By the index of their texture. */
  pictures: (Picture | undefined)[] = [];
  readonly failures: OsseinError[] = [];
  /** Its fonts go by names that the page's own cannot have. */
  readonly #prefix = `ossein-${artworks++}-`;
  readonly #families: string[] = [];
  readonly #faces: FontFace[] = [];

  static async load(from: OsseinDocument): Promise<Artwork> {
    const artwork = new Artwork();
    const orReport = <T>(what: string, loading: Promise<T>) =>
      loading.catch((error: unknown) => {
        artwork.failures.push(new OsseinError('asset', `the ${what} is left out: ${messageOf(error)}`));
        return undefined;
      });
    // Many textures may name one file, which is decoded, and reported, once.
    const images = new Map<unknown, Promise<ImageBitmap | undefined>>();
    const pictures = from.textures.map(async (texture) => {
      const key = typeof texture.source === 'string' ? `${texture.premultiplied} ${texture.source}` : texture;
      if (!images.has(key)) images.set(key, orReport(`image "${texture.name}"`, decode(from, texture)));
      const image = await images.get(key);
      return image && { image, texture };
    });
    await Promise.all(from.fonts.map((font) => orReport(`font "${font.family}"`, artwork.#addFont(from, font))));
    artwork.pictures = await Promise.all(pictures);
    return artwork;
  }

  async #addFont(from: OsseinDocument, { family, source, weight, italic }: Font): Promise<void> {
    const name = family.toLowerCase();
    if (!this.#families.includes(name)) this.#families.push(name);
    const descriptors = { weight: String(weight), style: italic ? 'italic' : 'normal' };
    const bytes = await read(from.locate(source, 'font'));
    const face = await new FontFace(this.#prefix + this.#families.indexOf(name), bytes, descriptors).load();
    this.#faces.push(face);
    document.fonts.add(face);
  }

  /** A text's list of families, as CSS. Each is the document's own if it has one, and otherwise the page's. */
  fontFamily(list: string): string {
    const families = list.split(',').map((written) => {
      const name = written.trim().replace(/["'\\\p{Cc}]/gu, '');
      const index = this.#families.indexOf(name.toLowerCase());
      const isGeneric = /^(serif|sans-serif|monospace|cursive|fantasy|system-ui|ui-[a-z-]+)$/i.test(name);
      return (index < 0 ? '' : `${this.#prefix}${index},`) + (isGeneric ? name : `"${name}"`);
    });
    return `${families.join()},sans-serif`;
  }

  dispose(): void {
    for (const face of this.#faces) document.fonts.delete(face);
    for (const picture of this.pictures) (picture?.image as ImageBitmap | undefined)?.close();
  }
}

async function decode(from: OsseinDocument, { source, size, premultiplied }: Texture): Promise<ImageBitmap> {
  const pixels =
    typeof source === 'string'
      ? new Blob([await read(from.locate(source, 'image'))])
      : new ImageData(new Uint8ClampedArray(source), ...size);
  return createImageBitmap(pixels, {
    premultiplyAlpha: premultiplied ? 'none' : 'premultiply',
    colorSpaceConversion: 'none',
  });
}
