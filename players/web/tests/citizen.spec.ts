import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { ROOT, converted, draft, example, expect, screenshot, shareDiffering, test } from './support.js';

const spyOnContexts = (page: Page, refuses = false) =>
  page.addInitScript((isRefused) => {
    const { getContext } = HTMLCanvasElement.prototype;
    const contexts: unknown[] = Object.assign(window, { contexts: [] }).contexts;
    HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, kind: string, options: unknown) {
      const context = kind === 'webgl2' && isRefused ? null : getContext.call(this, kind, options);
      if (kind === 'webgl2' && context) contexts.push(context);
      return context;
    } as typeof getContext;
  }, refuses);

declare const contexts: WebGL2RenderingContext[];

test('a player at rest asks for no frames, until something happens', async ({ site, page }) => {
  await site.play('src="slider.obone" style="width:540px;height:280px"');
  await site.expectRest();
  const before = await page.evaluate(() => window.frameRequests);
  await page.mouse.move(328, 187);
  await expect.poll(() => site.states()).toMatchObject({ knob: 'hover' });
  await site.expectRest();
  expect(await page.evaluate(() => window.frameRequests)).toBeGreaterThan(before + 1);
});

test('a player that waits for a time wakes by itself', async ({ site }) => {
  const layer = {
    entry: 'waiting',
    states: [{ name: 'waiting', animation: 'pause' }, { name: 'done' }],
    transitions: [{ from: 'waiting', to: 'done', exitTime: 1 }],
  };
  await site.file('wait.obone', {
    format: 'openbone',
    width: 10,
    height: 10,
    animations: [
      {
        name: 'pause',
        duration: 1,
      },
    ],
    stateMachines: [
      {
        name: 'timer',
        layers: [
          {
            name: 'only',
            ...layer,
          },
        ],
      },
    ],
  });
  await site.play('src="wait.obone"');
  await expect.poll(() => site.states()).toEqual({ only: 'done' });
  await site.expectRest();
});

test('off screen it asks for no frames, but still answers calls', async ({ site, page }) => {
  await site.play('src="knight.obone"', '<div style="height:3000px"></div>');
  await site.expectFrames();
  await page.evaluate(() => scrollTo(0, 2000));
  await site.expectRest();
  const before = await page.evaluate(() => (window.el.fire('attack'), window.frameRequests));
  await expect.poll(() => site.states()).toMatchObject({ action: 'attack' });
  expect(await page.evaluate(() => window.frameRequests)).toBe(before);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(() => site.states()).toMatchObject({ action: 'ready' });
});

test('in a hidden tab it asks for no frames, and can make up the time', async ({ site, page }) => {
  const hide = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
      return window.el.player!.instance.tracks[0]!.time;
    }, hidden);
  const element = await site.play('src="knight.obone" animation="walk"');
  await site.expectFrames();
  let left = await hide(true);
  await site.expectRest();
  expect(await hide(false)).toBe(left);
  await site.expectFrames();
  await element.evaluate((el) => el.setAttribute('catch-up', ''));
  left = await hide(true);
  await site.expectRest();
  expect(await hide(false)).toBeGreaterThan(left + 1.4);
});

test('paused, it asks for no frames, and still shows what is set', async ({ site, page }) => {
  const element = await site.play('src="robot.obone" autoplay="false"');
  await site.expectRest();
  const before = await screenshot(element);
  await page.evaluate(() => window.el.setSkin(['violet', 'party']));
  await expect.poll(async () => shareDiffering(before, await screenshot(element), 16)).toBeGreaterThan(0.01);
  await page.evaluate(() => window.el.play());
  await site.expectFrames();
  await page.evaluate(() => window.el.pause());
  await site.expectRest();
});

test('with reduced motion nothing moves, and all still works', async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const element = await site.play('src="knight.obone"');
  await site.expectRest();
  await page.evaluate(() => window.el.fire('attack'));
  await expect.poll(() => site.details('ossein-event')).toMatchObject([{ name: 'hit' }]);
  expect(await site.states()).toMatchObject({ action: 'ready' });
  await site.expectRest();
  await element.evaluate((el) => el.setAttribute('motion', 'full'));
  await site.expectFrames();
  await element.evaluate((el) => el.removeAttribute('motion'));
  await site.expectRest();
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await site.expectFrames();
});

test('it survives the loss of its WebGL context', async ({ site, page }) => {
  await spyOnContexts(page);
  const element = await site.play('src="robot.obone" autoplay="false"');
  const before = await screenshot(element);
  await page.evaluate(() => contexts[0]!.getExtension('WEBGL_lose_context')!.loseContext());
  expect(shareDiffering(before, await screenshot(element), 0)).toBe(0);
  await page.evaluate(() => window.el.setInput('name', window.el.getInput('name')!));
  await expect.poll(() => page.evaluate(() => contexts.map((gl) => gl.isContextLost()))).toEqual([true, false]);
  expect(shareDiffering(before, await screenshot(element), 0)).toBe(0);
});

test('without WebGL it draws on a 2D canvas', async ({ site, page }) => {
  const wanted = await screenshot(await site.play('src="slider.obone" renderer="canvas"'));
  await spyOnContexts(page, true);
  expect(shareDiffering(wanted, await screenshot(await site.play('src="slider.obone"')), 0)).toBe(0);
});

test('fifty on a page share one context and one download, and give them back', async ({ site, page }) => {
  await spyOnContexts(page);
  const tag =
    '<ossein-player src="button.obone" autoplay="false" style="width:80px;height:56px;float:left"></ossein-player>';
  await site.open(tag.repeat(50));
  await expect.poll(() => site.details('ossein-load')).toHaveLength(50);
  const players = page.locator('ossein-player');
  const first = await screenshot(players.first());
  expect(new Set(first.data).size).toBeGreaterThan(50);
  for (const at of [17, 49]) expect(shareDiffering(first, await screenshot(players.nth(at)), 1)).toBe(0);

  await players.evaluateAll((all) => all.forEach((el) => el.removeAttribute('autoplay')));
  await players.nth(42).click();
  const counts = () =>
    players.evaluateAll((all) => all.map((el) => (el as typeof window.el).getInput('clicks')).join(''));
  await expect.poll(counts).toBe(`${'0'.repeat(42)}1${'0'.repeat(7)}`);
  expect(site.fetched.toSorted()).toEqual([
    'button.obone',
    'click.wav',
    'mixer.js',
    'ossein.js',
    'page.html',
    'plain-scripts.wasm',
    'star.png',
  ]);

  await players.evaluateAll((all) => all.forEach((el) => el.remove()));
  await expect.poll(() => page.evaluate(() => contexts.map((gl) => gl.isContextLost()))).toEqual([true]);
  await site.expectRest();
});

for (const [attributes, module] of [
  ['src="slider.obone"', 'plain-obone.wasm'],
  ['src="portal.obone"', 'plain-obone.wasm'],
  ['src="marked.obone"', 'plain-obone.wasm'],
  ['src="slider.obonb"', 'plain-obonb.wasm'],
  ['src="button.obone"', 'plain-scripts.wasm'],
  ['src="button.obone" scripts="none"', 'plain-obone.wasm'],
  ['src="knight.obone"', 'openbone-scripts.wasm'],
  ['src="knight.obone" scripts="none"', 'openbone.wasm'],
  ['src="robot/robot.json"', 'spine-json.wasm'],
  ['src="binary.skel" atlas="robot/robot.atlas"', 'spine-skel.wasm'],
  ['src="robot.obone"', 'rig.wasm'],
  ['src="scripted.obone"', 'rig-scripts.wasm'],
] as const) {
  test(`${attributes} fetches only ${module}`, async ({ site }) => {
    await site.file('scripted.obone', { ...draft('robot.obone'), scripts: [{ name: 'idle', code: '' }] });
    await site.file('binary.skel', readFileSync(`${ROOT}/tests/spine/robot-4.3.skel`));
    await site.file('marked.obone', `\uFEFF${JSON.stringify(draft('slider.obone'))}`);
    await site.file('slider.obonb', readFileSync(converted(example('slider.obone'))));
    await site.play(`${attributes} audio="off"`);
    expect(site.fetched.filter((name) => /\.(js|wasm)$/.test(name))).toEqual(['ossein.js', module]);
  });
}

const weighted = draft('slider.obone');
weighted.stateMachines[0].layers[0].weight = 0.5;

for (const [what, content] of [
  ['blends with no sign of it', weighted],
  ['is in UTF-16', Buffer.from(`\uFEFF${JSON.stringify(draft('slider.obone'))}`, 'utf16le')],
] as const) {
  test(`a document that ${what} ends up in a module that can play it`, async ({ site }) => {
    await site.file('odd.obone', content);
    await site.play('src="odd.obone" audio="off"');
    expect(site.fetched.findLast((name) => name.endsWith('.wasm'))).toBe('openbone.wasm');
    expect(await site.input('volume')).toBe(60);
  });
}
