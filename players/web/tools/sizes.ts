import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';

/** The files of the package that each kind of page fetches. With sound, it also fetches `mixer.js`. */
export const PAGES = {
  'OpenBone document, text': ['ossein.js', 'plain-obone.wasm'],
  'OpenBone document, binary': ['ossein.js', 'plain-obonb.wasm'],
  'OpenBone document with scripts': ['ossein.js', 'plain-scripts.wasm'],
  'document with blending': ['ossein.js', 'openbone.wasm'],
  'document with blending and scripts': ['ossein.js', 'openbone-scripts.wasm'],
  'Spine export, JSON': ['ossein.js', 'spine-json.wasm'],
  'Spine export, binary': ['ossein.js', 'spine-skel.wasm'],
  'document on a Spine rig': ['ossein.js', 'rig.wasm'],
  'document on a Spine rig, with scripts': ['ossein.js', 'rig-scripts.wasm'],
};

export function compressedSize(files: string[], method: 'gzip' | 'brotli' = 'gzip'): number {
  const compress = (bytes: Buffer) => (method === 'gzip' ? gzipSync(bytes, { level: 9 }) : brotliCompressSync(bytes));
  return files.reduce(
    (sum, file) => sum + compress(readFileSync(new URL(`../dist/${file}`, import.meta.url))).length,
    0,
  );
}
