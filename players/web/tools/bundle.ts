// Bundles the package's scripts into dist/, beside the WebAssembly modules that they fetch.

import { build, type BuildOptions } from 'esbuild';

const common: BuildOptions = { bundle: true, minify: true, sourcemap: true, target: 'es2022', outdir: 'dist' };

// Each is one file with no imports, so that a page makes one request.
await build({ ...common, entryPoints: { ossein: 'src/index.ts', headless: 'src/headless.ts' }, format: 'esm' });
await build({
  ...common,
  entryPoints: { 'ossein.global': 'src/global.ts' },
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: '{const scriptUrl=document.currentScript?.src||location.href;' },
  footer: { js: '}' },
});
