import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { serve } from '../tools/server.js';
import { PAGES, compressedSize } from '../tools/sizes.js';
import { example, expect, test } from './support.js';

test('pages keep to their sizes', () => {
  const bytes = (page: keyof typeof PAGES) => compressedSize(PAGES[page]);
  expect.soft(bytes('OpenBone document, text')).toBeLessThanOrEqual(170_000);
  expect.soft(bytes('OpenBone document, binary')).toBeLessThanOrEqual(170_000);
  expect.soft(bytes('Spine export, JSON')).toBeLessThanOrEqual(200_000);
  expect.soft(bytes('Spine export, binary')).toBeLessThanOrEqual(200_000);
  for (const [scripted, unscripted] of [
    ['OpenBone document with scripts', 'OpenBone document, text'],
    ['document with blending and scripts', 'document with blending'],
    ['document on a Spine rig, with scripts', 'document on a Spine rig'],
  ] as const) {
    expect.soft(bytes(scripted) - bytes(unscripted), scripted).toBeLessThanOrEqual(280_000);
  }
});

const MAIN = `import '@ossein/web';

const player = document.querySelector('ossein-player')!;
player.addEventListener('ossein-event', ({ detail }) => (document.title = detail.name + ': ' + player.getText('label')));
player.addEventListener('ossein-load', () => (document.title = 'loaded'));`;

async function expectButtonAt(page: Page, url: string) {
  await page.goto(url);
  await expect(page).toHaveTitle('loaded');
  await page.locator('ossein-player').click();
  await expect(page).toHaveTitle('pressed: 1 click');
}

test('the packed tarball plays the button in a new Vite project, built and in development', async ({ page }) => {
  test.setTimeout(600_000);
  const project = mkdtempSync(join(tmpdir(), 'ossein-vite-'));
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: project, encoding: 'utf8' });
  const vite = join(project, 'node_modules/vite/bin/vite.js');
  try {
    run('npm', 'pack', '--silent', join(import.meta.dirname, '..'));
    const tarball = `./${readdirSync(project)[0]}`;
    writeFileSync(join(project, 'package.json'), '{"type": "module"}');
    writeFileSync(join(project, 'main.ts'), MAIN);
    writeFileSync(
      join(project, 'index.html'),
      '<ossein-player src="button.obone"></ossein-player><script type="module" src="main.ts"></script>',
    );
    cpSync(example(''), join(project, 'public'), { recursive: true });
    run('npm', 'install', '--no-audit', '--no-fund', 'vite@8', tarball);
    const tsc = join(import.meta.dirname, '../node_modules/typescript/bin/tsc');
    run('node', tsc, '--noEmit', '--strict', '--target', 'es2022', '--module', 'preserve', 'main.ts');

    run('node', vite, 'build');
    const built = await serve({ '/': join(project, 'dist') });
    await expectButtonAt(page, built.url).finally(built.close);

    const developing = spawn('node', [vite, '--host', '127.0.0.1'], {
      cwd: project,
      env: { ...process.env, NO_COLOR: '1' },
    });
    try {
      let output = '';
      developing.stdout.on('data', (chunk) => (output += chunk));
      const address = () => /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
      await expect.poll(address).toBeDefined();
      await expectButtonAt(page, address()!);
    } finally {
      developing.kill();
    }
  } finally {
    rmSync(project, { recursive: true, force: true, maxRetries: 5 });
  }
});
