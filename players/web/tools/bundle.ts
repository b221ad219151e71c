// Bundles the package's scripts into dist/, beside the WebAssembly modules that they fetch.

import { basename } from 'node:path';
import { build, type BuildOptions } from 'esbuild';

const common: BuildOptions = { bundle: true, minify: true, sourcemap: true, target: 'es2022', outdir: 'dist' };

// No file shares a chunk with another, so that a page makes one request, and one more for each part that it needs.
await build({
  ...common,
  entryPoints: {
    ossein: 'src/index.ts',
    headless: 'src/headless.ts',
    canvas: 'src/draw/canvas.ts',
    mixer: 'src/sound/mixer.ts',
  },
  format: 'esm',
  plugins: [
    {
      name: 'parts',
      setup: ({ onResolve }) =>
        onResolve({ filter: /\.js$/ }, ({ kind, path }) =>
          kind === 'dynamic-import' ? { path: `./${basename(path)}`, external: true } : null,
        ),
    },
  ],
});
await build({
  ...common,
  entryPoints: { 'ossein.global': 'src/global.ts' },
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: '{const scriptUrl=document.currentScript?.src||location.href;' },
  footer: { js: '}' },
});
