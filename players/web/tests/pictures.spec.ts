import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { draft, example, expect, native, pixel, screenshot, shareDiffering, test, type Site } from './support.js';

const SIZE = 'style="width:400px;height:300px" clip="false"';

/** Each blend mode, a two-colour tint, a stroke, and outlined text under a concave mask. */
function paints() {
  const star = { type: 'region', image: 'star', width: 110, height: 110 };
  const square = { type: 'shape', shape: 'rect', width: 70, height: 70, fill: '#40c080c0' };
  const parts: [slot: object, attachment: object][] = [
    ...['normal', 'additive', 'multiply', 'screen'].flatMap((blend, at): [object, object][] => [
      [{ blend }, { ...square, x: 100 * at - 150, y: 100 }],
      [
        { blend, color: '#ff8040c0' },
        { ...star, x: 100 * at - 150, y: 50 },
      ],
    ]),
    [
      { color: '#ffe000', dark: '#2000ff' },
      { ...star, image: 'cape', x: -140, y: -80 },
    ],
    [{}, { ...square, x: -40, y: -80, stroke: '#ffffff', strokeWidth: 8, rotation: 20 }],
    [{}, { type: 'clipping', vertices: [20, -140, 190, -140, 190, -20, 105, -85, 20, -20] }],
    [{}, { ...square, x: 100, y: -80, width: 200, height: 100 }],
    [
      { color: '#ffc0c0' },
      {
        type: 'text',
        text: 'Masked\ntext',
        x: 105,
        y: -80,
        width: 150,
        height: 90,
        size: 40,
        align: 'right',
        outline: '#000080',
        outlineWidth: 3,
      },
    ],
  ];
  return {
    format: 'openbone',
    width: 400,
    height: 300,
    originX: 200,
    originY: 150,
    background: '#604080',
    images: [
      ...draft('button.obone').images,
      ...draft('knight.obone').images.filter(({ name }: { name: string }) => name === 'cape'),
    ],
    skeleton: {
      bones: [{ name: 'root' }],
      slots: parts.map(([slot], at) => ({
        name: `s${at}`,
        bone: 'root',
        attachment: 'a',
        ...slot,
      })),
      skins: [
        {
          name: 'default',
          attachments: Object.fromEntries(parts.map(([, a], at) => [`s${at}`, { a }])),
        },
      ],
    },
  };
}

/** Plays 40 frames here and on the CPU renderer, with the same font. */
async function bothPictures(site: Site, document: object, attributes: string, scale = 1): Promise<[PNG, PNG]> {
  const folder = test.info().outputPath();
  cpSync(example(''), folder, { recursive: true });
  writeFileSync(`${folder}/it.obone`, JSON.stringify(document));
  native(
    'ossein',
    'play',
    `${folder}/it.obone`,
    '--for',
    `${40 / 60}`,
    '--size',
    `${400 * scale}x${300 * scale}`,
    '--png',
    `${folder}/cpu.png`,
  );

  const fonts = Object.entries({ Regular: 400, Bold: 700 }).map(([face, weight]) => {
    return { family: 'sans-serif', src: `fonts/OpenSans-${face}.ttf`, weight };
  });
  await site.file('it.obone', { ...document, fonts });
  const element = await site.play(`src="it.obone" autoplay="false" ${SIZE} ${attributes}`);
  await site.page.evaluate(() => {
    for (let frame = 0; frame < 40; frame++) window.el.player!.instance.advance(1 / 60);
  });
  await expect.poll(() => site.framesIn(200)).toBe(0);
  const here = await element.screenshot({ path: `${folder}/browser.png` });
  expect(await site.details('error')).toEqual([]);
  return [PNG.sync.read(here), PNG.sync.read(readFileSync(`${folder}/cpu.png`))];
}

const documents = {
  ...Object.fromEntries(
    ['button', 'slider', 'knight', 'portal', 'robot'].map((name) => [name, draft(`${name}.obone`)]),
  ),
  paints: paints(),
};

for (const [name, document] of Object.entries(documents)) {
  test(`WebGL draws ${name} as the CPU renderer does`, async ({ site }) => {
    const [here, cpu] = await bothPictures(site, document, '');
    // An edge has 4 samples here and 16 there, and glyphs come from two rasterisers.
    expect(shareDiffering(here, cpu, 4)).toBeLessThan(0.05);
    expect(shareDiffering(here, cpu, 64)).toBeLessThan(0.002);
  });

  test(`a 2D canvas draws ${name} much as the CPU renderer does`, async ({ site }) => {
    const [here, cpu] = await bothPictures(site, document, 'renderer="canvas"');
    expect(shareDiffering(here, cpu, 16)).toBeLessThan(0.04);
    expect(shareDiffering(here, cpu, 64)).toBeLessThan(0.005);
  });
}

for (const ratio of [1.5, 2]) {
  test.describe(`at a pixel ratio of ${ratio}`, () => {
    test.use({ deviceScaleFactor: ratio });

    test('it is as sharp as a picture of that size', async ({ site }) => {
      const [here, cpu] = await bothPictures(site, documents.paints, '', ratio);
      expect(await site.page.locator('canvas').getAttribute('width')).toBe(String(400 * ratio));
      expect(shareDiffering(here, cpu, 64)).toBeLessThan(0.002);
    });
  });
}

test('the background fills the artboard, or with no clip the element', async ({ site }) => {
  const element = await site.play('src="slider.obone" style="width:540px;height:400px;--tint:#0080ff"');
  const corners = async () => {
    const picture = await screenshot(element);
    return [pixel(picture, 2, 59), pixel(picture, 2, 60)].map(String);
  };
  expect(await corners()).toEqual(['255,255,255', '251,243,228']);
  await element.evaluate((el) => el.setAttribute('background', 'var(--tint)'));
  await expect.poll(corners).toEqual(['255,255,255', '0,128,255']);
  await element.evaluate((el) => el.setAttribute('clip', 'false'));
  await expect.poll(corners).toEqual(['0,128,255', '0,128,255']);
  await element.evaluate((el) => el.setAttribute('background', 'none'));
  await expect.poll(corners).toEqual(['255,255,255', '255,255,255']);
});
