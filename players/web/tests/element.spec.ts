import { readFileSync } from 'node:fs';
import { ROOT, converted, draft, example, expect, screenshot, shareDiffering, test } from './support.js';

test('calls before loading are kept, and entry states come before the load event', async ({ site, page }) => {
  await site.open('<ossein-player></ossein-player>');
  await page.evaluate(async () => {
    window.el.setInput('clicks', 41);
    window.el.setInput('nothing', 1);
    window.el.setText('label', '{clicks}!');
    window.el.src = 'button.obone';
    window.el.fire('press');
    await window.el.ready;
  });
  expect(await site.text('label')).toBe('41!');
  const heard = await page.evaluate(() => window.heard.map(({ type, detail }) => `${type} ${detail?.to ?? ''}`));
  expect(heard.filter((each) => each.startsWith('ossein-') && !each.includes('input')).slice(0, 3)).toEqual([
    'ossein-state idle',
    'ossein-state pressed',
    'ossein-load ',
  ]);
  expect(await site.details('error')).toEqual([expect.stringContaining('no input "nothing"')]);
  await expect(page.evaluate(() => window.el.setInput('clcks', 1))).rejects.toThrow(/its inputs are hover, down/);
});

test('only attributes that choose what plays cause a reload, and those fetch nothing again', async ({ site, page }) => {
  const element = await site.play('src="button.obone"');
  await element.evaluate((el: typeof window.el) => {
    el.setInput('clicks', 3);
    const changes = { fit: 'cover', muted: '', background: 'red', renderer: 'canvas', clip: 'false', speed: '2' };
    for (const [name, value] of Object.entries(changes)) el.setAttribute(name, value);
  });
  expect(await page.evaluate(() => window.el.player!.settings)).toMatchObject({ fit: 'cover', muted: true, speed: 2 });
  expect(await site.input('clicks')).toBe(3);

  // The other renderer is a file of its own, which may still be on its way.
  await expect.poll(() => site.fetched).toContain('canvas.js');
  const fetched = site.fetched.length;
  await element.evaluate((el) => el.setAttribute('animation', 'hover'));
  await expect.poll(() => site.details('ossein-load')).toHaveLength(2);
  expect(await page.evaluate(() => window.el.player!.instance.tracks)).toMatchObject([
    { animation: 'hover', loop: true },
  ]);
  expect(site.fetched).toHaveLength(fetched);
});

test('each attribute has a property, which can be set before the element is defined', async ({ site, page }) => {
  const early = "Object.assign(el, { src: 'button.obone', autoplay: false, muted: true, fullscreenFit: 'cover' })";
  await site.open(`<ossein-player></ossein-player><script>${early}</script>`);
  const player = await page.evaluate(async () => {
    const { playing, settings } = await window.el.ready;
    return { playing, ...settings };
  });
  expect(player).toMatchObject({ playing: false, muted: true, fullscreenFit: 'cover' });

  const after = await page.evaluate(() => {
    const { el } = window;
    Object.assign(el, { autoplay: true, muted: false, speed: 2, fullscreenFit: undefined });
    return [el.player!.playing, el.speed, el.fit, el.scripts, el.getAttributeNames()];
  });
  expect(after).toEqual([true, 2, 'contain', true, ['src', 'autoplay', 'speed']]);
  expect(await site.details('ossein-load')).toHaveLength(1);
});

test('a side that is styled auto follows the artboard', async ({ site }) => {
  const { width, height } = draft('slider.obone');
  const element = await site.play(`src="slider.obone" style="width:${2 * width}px;height:auto"`);
  expect(await element.boundingBox()).toMatchObject({ width: 2 * width, height: 2 * height });
});

test('a file can have a percent sign in its name', async ({ site }) => {
  const document = draft('button.obone');
  document.images[0].src = '50% off.png';
  await site.file('100%.obone', document);
  await site.file('50%25%20off.png', readFileSync(example('assets/star.png')));
  await site.play('src="100%.obone"');
  expect(await site.details('error')).toEqual([]);
});

test('the last source wins, and an element that is put back loads afresh', async ({ site, page }) => {
  await site.open('<ossein-player src="knight.obone"></ossein-player>');
  const names = await page.evaluate(async () => {
    const { el } = window;
    el.src = 'button.obone';
    await Promise.resolve();
    el.src = 'slider.obone';
    const first = await el.ready;
    el.setInput('volume', 5);
    el.remove();
    const whileOut = el.player;
    document.body.append(el);
    return [first.document.name, whileOut, (await el.ready).getInput('volume')];
  });
  expect(names).toEqual(['Slider', null, 60]);
  expect(await site.details('error')).toEqual([]);
});

test('a binary document plays', async ({ site }) => {
  await site.file('button.obonb', readFileSync(converted(example('button.obone'))));
  await (await site.play('src="button.obonb"')).click();
  await expect.poll(() => site.text('label')).toBe('1 click');
  expect(site.fetched.filter((name) => name.endsWith('.wasm'))).toEqual(['plain-scripts.wasm']);
});

test('a Spine export plays with its atlas, in several skins at once', async ({ site, page }) => {
  await site.file('binary.skel', readFileSync(`${ROOT}/tests/spine/robot-4.3.skel`));
  const attributes = 'atlas="robot/robot.atlas" animation="walk" skin="violet, party" autoplay="false"';
  const fromJson = await screenshot(await site.play(`src="robot/robot.json" ${attributes}`));
  expect(await page.evaluate(() => window.el.player!.instance.skins)).toEqual(['violet', 'party']);
  expect(new Set(fromJson.data).size).toBeGreaterThan(100);
  expect(
    shareDiffering(fromJson, await screenshot(await site.play(`src="binary.skel" ${attributes}`)), 32),
  ).toBeLessThan(0.001);
  expect(await site.details('error')).toEqual([]);
});

const CLASSIC = '<script src="/dist/ossein.global.js" data-also="openbone-player spine-skeleton"></script>';

test('a page for the OpenBone element moves over with one script tag', async ({ site, page }) => {
  await site.open('<openbone-player src="button.obone"></openbone-player>', CLASSIC);
  await expect.poll(() => site.details('openbone-load')).toHaveLength(1);
  await page.locator('openbone-player').click();
  await expect.poll(() => site.details('openbone-event')).toMatchObject([{ name: 'pressed', int: 0, string: '' }]);
  expect((await site.details('openbone-state'))[0]).toEqual({ layer: 'button', from: null, to: 'idle' });
  expect(
    await page.evaluate(() => [window.el.toggleBus('sfx'), window.el.buses, window.el.isBusMuted('none')]),
  ).toEqual([true, [{ name: 'sfx', muted: true }], null]);
  await page.evaluate('OpenBone.definePlayerElement()');
});

test('so does a page for the Spine element, with files or with raw data', async ({ site, page }) => {
  const show = async (attributes: string) => {
    const tag = `<spine-skeleton ${attributes} animation="walk" skin="violet" autoplay="false"></spine-skeleton>`;
    await site.open(`<div style="width:200px;height:240px">${tag}</div>`, CLASSIC);
    await page.evaluate('el.whenReady.then(() => {})');
    expect(await site.details('error')).toEqual([]);
    return screenshot(page.locator('spine-skeleton'));
  };
  const fromFiles = await show('skeleton="robot/robot.json" atlas="robot/robot.atlas"');
  expect([fromFiles.width, fromFiles.height]).toEqual([200, 240]);
  expect(new Set(fromFiles.data).size).toBeGreaterThan(100);

  const embed = (name: string) => [name, `data:;base64,${readFileSync(example(`robot/${name}`), 'base64')}`];
  const rawData = JSON.stringify(Object.fromEntries(['robot.json', 'robot.atlas', 'robot.png'].map(embed)));
  const fromRawData = await show(`skeleton="robot.json" atlas="robot.atlas" raw-data='${rawData}'`);
  expect(shareDiffering(fromFiles, fromRawData, 0)).toBe(0);
});

for (const [what, content, message] of [
  ['a 404', null, /bad.obone cannot be read: the server answered 404/],
  ['a web page', '<!doctype html><p>Sign in', /bad.obone: is not an OpenBone document.*HTML/],
  ['other JSON', '{"name": "x"}', /is not an OpenBone document/],
  ['broken JSON', '{"format": "openbone",}', /not valid JSON.*position 22/],
  ['a newer version', '{"format": "openbone", "version": 2}', /version 2 is newer than 1/],
  ['an export with no atlas', readFileSync(example('robot/robot.json')), /needs bad.atlas.*404.*name its atlas/],
  ['an old export', '{"skeleton": {"spine": "3.8.99"}}', /Spine "3.8.99", and only 4.2 and 4.3/],
] as const) {
  test(`${what} gives an error event, and the element can go on`, async ({ site, page }) => {
    if (content) await site.file('bad.obone', content);
    await site.open('<ossein-player src="bad.obone"></ossein-player>');
    await expect.poll(() => site.details('error')).toEqual([expect.stringMatching(message)]);
    await expect(page.evaluate(() => window.el.ready)).rejects.toThrow(message);
    await page.evaluate(() => (window.el.src = 'slider.obone'));
    await expect.poll(() => site.input('volume')).toBe(60);
  });
}

test('an unknown skin or a missing image is reported, and the rest plays', async ({ site }) => {
  const document = draft('button.obone');
  document.images[0].src = 'gone.png';
  await site.file('plain.obone', document);
  await site.play('src="plain.obone" skin="gold"');
  expect(await site.details('error')).toEqual([
    expect.stringMatching(/image "star".*404/),
    expect.stringMatching(/no skin "gold"/),
  ]);
});

for (const [what, code, isSuspended] of [
  ['loops for ever', 'for (;;) {}', true],
  ['recurses for ever', '(function deeper() { deeper(); })()', false],
  ['takes all memory', 'for (const all = []; ; ) all.push(new Array(1e5).fill(0))', true],
  ['nests JSON too deep', 'JSON.parse("[".repeat(1e5))', true],
] as const) {
  test(`a script that ${what} gives an error event, and the page goes on`, async ({ site }) => {
    const document = draft('button.obone');
    document.scripts.push({ name: 'runaway', code: `function onUpdate() { ${code} }` });
    document.stateMachines[0].scripts.push('runaway');
    await site.file('runaway.obone', document);
    const element = await site.play('src="runaway.obone"');
    await expect.poll(async () => (await site.details('error'))[0]).toMatch(/script "runaway", onUpdate.*(over|stack)/);
    await element.click();
    await expect.poll(() => site.text('label')).toBe('1 click');
    // A full stack is an ordinary exception, and a cheap one. The others would slow every frame.
    await expect
      .poll(() =>
        site.page.evaluate(() => window.el.player!.instance.advance(0.01).some(({ kind }) => kind === 'error')),
      )
      .toBe(!isSuspended);
  });
}

test('text from a document never becomes HTML', async ({ site, page }) => {
  const markup = '<img src=x onerror="document.title=1">';
  const document = draft('button.obone');
  document.name = markup;
  for (const listener of document.stateMachines[0].listeners) listener.label = markup;
  Object.assign(document.skeleton.skins[0].attachments.label.label, { text: markup, font: `"; ${markup}` });
  await site.file('markup.obone', document);
  const element = await site.play('src="markup.obone"');
  await expect(element.getByRole('button', { name: markup })).toHaveCount(1);
  await expect(element.locator('canvas')).toHaveText(markup);
  await expect(page.locator('img')).toHaveCount(0);
});
