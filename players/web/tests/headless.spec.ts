import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { OsseinDocument, Player, Rehearsal, check, checkTrace } from '@ossein/web/headless';
import { sniff } from '../src/core/builds.js';
import { CORPUS, ROOT, converted, draft, example, expect, native, test } from './support.js';

/** A copy of the package that has fetched no module yet, so that it takes the smallest that will do. */
const freshPackage = (): Promise<typeof import('@ossein/web/headless')> =>
  import(`../dist/headless.js?${Math.random()}`);

/** FNV-1a. */
function hash(...arrays: ArrayBufferView[]): string {
  let sum = 0x811c9dc5;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (const byte of new Uint8Array(buffer, byteOffset, byteLength)) sum = Math.imul(sum ^ byte, 0x01000193);
  }
  return (sum >>> 0).toString(16);
}

/** Does as `players/ossein/examples/bits.rs` does. */
function bitsOf(player: Player, frames: number): string[] {
  const inputs = player.stateMachine?.inputs ?? [];
  return Array.from({ length: frames }, (_, frame) => {
    for (const { name, type } of inputs) {
      if (type === 'number' && frame === 30) player.setInput(name, 0.8);
      if (type === 'trigger' && frame === 90) player.fire(name);
    }
    const [x, y] = [((frame * 7) % 200) - 100, (frame * 3) % 150];
    player.pointer(frame % 50 === 0 ? 'down' : frame % 50 === 5 ? 'up' : 'move', x, y);
    player.advance(1 / 60);
    const { vertices, indices } = player.draw();
    return hash(vertices, indices);
  });
}

test('a player needs no page', async () => {
  const button = new Player(await OsseinDocument.open(example('button.obone')), { inputs: { clicks: 6 } });
  expect(button.pointer('down', 0, 0)).toBe(true);
  button.pointer('up', 0, 0);
  expect(button.advance(1 / 60)).toContainEqual(expect.objectContaining({ kind: 'event', name: 'pressed' }));
  expect(button.getText('label')).toBe('7 clicks');
  expect(() => button.fire('pres')).toThrow('its inputs are hover, down, press');
  button.dispose();
  expect(() => button.advance(0)).toThrow('disposed');
});

test('the element can be imported where there is no page', async () => {
  expect((await import('@ossein/web')).OsseinPlayerElement).toBeDefined();
});

for (const name of ['button', 'slider', 'knight', 'portal', 'robot']) {
  test(`the scenario of ${name} passes`, async () => {
    const lines = readFileSync(example(`${name}.scenario`), 'utf8').split(/^load .*/m)[1]!;
    const inputs = name === 'robot' ? { name: 'ADA' } : undefined;
    (await Rehearsal.open(example(`${name}.obone`), { inputs })).run(lines.replace(/^expect picture .*/gm, ''));
  });
}

test('a failed expectation says why', async () => {
  const button = await Rehearsal.open(example('button.obone'));
  expect(() => button.run('expect state hover')).toThrow('needs hover == true, and it was false');
});

test('a check finds faults, with their lines', async () => {
  expect(await check(example('robot.obone'))).toEqual([]);
  const bytes = new TextEncoder().encode('{"format": "openbone",\n"widht": 1}');
  expect(await check(bytes)).toContainEqual(expect.objectContaining({ code: 'unknown-field', line: 2 }));
});

for (const name of [
  'button.obone',
  'slider.obone',
  'portal.obonb',
  'knight.obone',
  'portal.obone',
  'robot.obone',
  'robot/robot.json',
  'scripted.obone',
]) {
  test(`${name} gives the same bits as natively`, async () => {
    const folder = test.info().outputPath();
    cpSync(example(''), folder, { recursive: true });
    const scripted = draft('robot.obone');
    const code = `function onUpdate() { ob.setInput('name', (Math.random() * Math.sin(ob.time())).toFixed(9)); }`;
    scripted.scripts = [{ name: 'namer', code }];
    scripted.stateMachines[0].scripts = ['namer'];
    writeFileSync(join(folder, 'scripted.obone'), JSON.stringify(scripted));
    cpSync(converted(example('portal.obone')), join(folder, 'portal.obonb'));

    const fresh = await freshPackage();
    const bits = bitsOf(new fresh.Player(await fresh.OsseinDocument.open(join(folder, name))), 300);
    expect(new Set(bits).size).toBeGreaterThan(1);
    expect(bits).toEqual(native('examples/bits', join(folder, name), '300').trim().split('\n'));
  });
}

const tracesIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [])
    .filter((name) => name.endsWith('.trace.json.gz'))
    .map((name) => join(folder, name));

for (const [title, folder] of [
  ['of the robot', join(ROOT, 'tests/spine')],
  ["of OpenBone's runtime", join(CORPUS, 'openbone')],
  ["of Spine's runtime", join(CORPUS, 'spine')],
] as const) {
  test(`the traces ${title} pass`, async () => {
    test.skip(!existsSync(folder), `there is no ${folder}`);
    test.setTimeout(900_000);
    const traces = tracesIn(folder);
    expect(traces.length).toBeGreaterThan(0);
    let samples = 0;
    for (const trace of traces) {
      const report = await checkTrace(trace);
      expect.soft(report.differences, trace).toEqual([]);
      samples += report.samples;
    }
    console.log(`${traces.length} traces, with ${samples} samples`);
  });

  // Traces need the module that has the tools. This ties the ones that pages fetch to it.
  test(`the documents in the traces ${title} give the same bits in the small modules`, async () => {
    test.skip(!existsSync(folder), `there is no ${folder}`);
    const packages = new Map<string, Awaited<ReturnType<typeof freshPackage>>>();
    for (const trace of tracesIn(folder)) {
      const named = JSON.parse(gunzipSync(readFileSync(trace)).toString());
      const [path, atlas] = [named.document, named.atlas].map((name) => name && join(trace, '..', name));
      const { document } = await Rehearsal.open(path, { atlas });
      const kind = [...sniff(readFileSync(path))].join();
      if (!packages.has(kind)) packages.set(kind, await freshPackage());
      const small = packages.get(kind)!;
      const lean = await small.OsseinDocument.open(path, { atlas });
      for (const start of [{}, ...document.animations.slice(0, 4).map(({ name }) => ({ animation: name }))]) {
        expect.soft(bitsOf(new small.Player(lean, start), 40), path).toEqual(bitsOf(new Player(document, start), 40));
      }
    }
  });
}
