// Serves the demo page, on the port that is given or else on 8000.

import { build } from 'esbuild';
import { serve } from './server.js';

export async function serveDemo(port: number) {
  const external = ['@ossein/web', '@ossein/web/headless'];
  await build({ entryPoints: ['demo/main.ts'], bundle: true, format: 'esm', external, outdir: 'demo/built' });
  return serve({ '/dist/': 'dist', '/examples/': '../../examples', '/': 'demo' }, port);
}

if (process.argv[1] === import.meta.filename) {
  console.log(`The demo is at ${(await serveDemo(Number(process.argv[2] ?? 8000))).url}/`);
}
