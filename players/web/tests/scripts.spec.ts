// The modules that pages fetch lack the parts of QuickJS that `../tools/shrink.ts` lists. No script may miss them.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OsseinDocument, Player, Rehearsal } from '@ossein/web/headless';
import { ROOT, expect, native, test } from './support.js';

function documentWith(code: string): Uint8Array {
  const document = {
    format: 'openbone',
    skeleton: { bones: [{ name: 'root' }] },
    scripts: [{ name: 'subject', code }],
    stateMachines: [{ name: 'machine', scripts: ['subject'] }],
  };
  return new TextEncoder().encode(JSON.stringify(document));
}

const start = async (code: string) => new Player(await OsseinDocument.open(documentWith(code)));

const messagesOf = (player: Player) =>
  player.advance(1 / 60).flatMap((notice) => (notice.kind === 'log' || notice.kind === 'error' ? notice.message : []));

/** Finds every built-in, and calls one in each frame, on a value of every kind. */
const TOUR = `
const samples = () => [
  undefined, 1.5, 'a,b', true, Symbol.iterator, { a: 1 }, [3, 1, 2], /a/gi, new Map([[1, 2]]), new Set([1]), new Date(0),
  new Uint8Array(2), new Float64Array(2), new ArrayBuffer(8), new Error('e'), (a) => a, function* () {}, (function* () {})(),
  [1].values(), 'a'[Symbol.iterator](), new Map().keys(), new Set().keys(), 'a'.matchAll(/a/g),
  (function () { return arguments; })(1),
];
const { getOwnPropertyNames, getOwnPropertySymbols, getOwnPropertyDescriptor, getPrototypeOf } = Object;
const outcome = (call) => {
  try { return String(call()).length; } catch (error) { return String(error).length; }
};

function* tour() {
  const found = new Map([[globalThis, ''], [samples(), 'samples']]);
  for (const [object, path] of found) {
    const reach = (value, name) => Object(value) === value && value !== ob && !found.has(value) && found.set(value, name);
    for (const key of [...getOwnPropertyNames(object), ...getOwnPropertySymbols(object)]) {
      if (object === globalThis && ['onUpdate', 'tour'].includes(key)) continue;
      const { value, get, set } = getOwnPropertyDescriptor(object, key);
      for (const each of [value, get, set]) reach(each, path + '.' + String(key));
    }
    reach(getPrototypeOf(object), path + '^');
    yield;
  }
  for (const [builtIn, path] of found) {
    if (typeof builtIn !== 'function') continue;
    let outcomes = '';
    for (const each of samples()) {
      for (const list of [[], [1, 2], ['a', 'b'], [(a) => a], [each, each]]) {
        outcomes += outcome(() => builtIn.apply(each, list)) + outcome(() => new builtIn(...list));
      }
      yield;
    }
    ob.log(path, outcomes);
  }
  ob.log('done', JSON.stringify([]));
}
const steps = tour();
function onUpdate() { steps.next(); }`;

function tour(player: Player): string[] {
  const messages: string[] = [];
  for (let frame = 0; frame < 30_000 && messages.at(-1) !== 'done []'; frame++) messages.push(...messagesOf(player));
  return messages;
}

test('every built-in that a script can reach does as it does in the whole engine', async () => {
  const messages = tour(await start(TOUR));
  expect(messages.at(-1)).toBe('done []');
  expect(messages.length).toBeGreaterThan(350);
  expect(messages).toEqual(tour(await Rehearsal.open(documentWith(TOUR))));
});

test("the language's syntax gives the values that it gives natively", async () => {
  const lines = readFileSync(join(ROOT, 'scripting/tests/language.js'), 'utf8').trim().split('\n').slice(1);
  for (const line of lines) {
    const [, statements = '', expression, expected] = /^(.*; )?(.*) \/\/ (.*)$/.exec(line)!;
    const player = await start(`${statements};ob.log(JSON.stringify(${expression}))`);
    expect.soft(messagesOf(player), line).toEqual([expected]);
  }
});

for (const code of [
  'async function wait() {}',
  'import("a")',
  'export {}',
  '{ using a = null }',
  '2n ** 3n',
  '/\\p{L}/u',
  'new RegExp("\\\\P{L}", "v")',
  '(() => {}).constructor("1")',
  'Array.fromAsync([])',
]) {
  test(`${code} is refused with an error`, async () => {
    expect(messagesOf(await start(code))).toEqual([expect.stringMatching(/loading, line 1: (Syntax|Type)Error/)]);
  });
}

test('Math gives the same bits as natively', async () => {
  const code = `for (const name of Object.getOwnPropertyNames(Math)) {
    if (typeof Math[name] != 'function' || name == 'random') continue;
    const results = [0.37, -0.83, 1.7, 12.9, -345.6, 1e-9, 1e22].map((x) => Math[name](x, 1.3) + ' ' + x ** 1.7);
    ob.log(name, results.join(' '));
  }`;
  const path = test.info().outputPath('math.obone');
  writeFileSync(path, documentWith(code));
  const lines = native('ossein', 'play', path, '--for', '0', '--json').trim().split('\n');
  const expected = lines.flatMap((line) => JSON.parse(line).message ?? []);
  expect(expected.length).toBeGreaterThan(30);
  expect(messagesOf(await start(code))).toEqual(expected);
});
