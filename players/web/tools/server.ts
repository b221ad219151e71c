import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, resolve, sep } from 'node:path';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
};

/** Serves folders to this machine only, each under its prefix. The first prefix that fits is taken. */
export async function serve(folders: Record<string, string>, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url!, 'http://127.0.0.1').pathname).replace(/\/$/, '/index.html');
      const prefix = Object.keys(folders).find((each) => path.startsWith(each))!;
      const folder = resolve(folders[prefix]!);
      const file = join(folder, path.slice(prefix.length));
      if (!file.startsWith(folder + sep)) throw new Error('it is outside the folder');
      const body = await readFile(file);
      response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((listening, failed) => server.on('error', failed).listen(port, '127.0.0.1', listening));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
