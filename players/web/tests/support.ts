import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { OsseinPlayerElement } from '@ossein/web';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { serve } from '../tools/server.js';

export { expect };

export const ROOT = resolve(import.meta.dirname, '../../..');
export const CORPUS = join(ROOT, '../shared/corpus');

export const example = (name: string): string => join(ROOT, 'examples', name);

/** An example as JSON, to change. */
export const draft = (name: string) => JSON.parse(readFileSync(example(name), 'utf8'));

/** Runs a native program that `../test` has built. */
export const native = (program: string, ...args: string[]): string =>
  execFileSync(resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug', program), args, { encoding: 'utf8' });

/** The path of a binary copy of a document. */
export function converted(path: string): string {
  const copy = base.info().outputPath('copy.obonb');
  native('ossein', 'convert', path, copy);
  return copy;
}

declare global {
  interface Window {
    /** The page's first player. */
    el: OsseinPlayerElement;
    /** Each event so far, as its type and its detail or message. */
    heard: { type: string; detail: any }[];
    frameRequests: number;
  }
}

function watch() {
  window.heard = [];
  window.frameRequests = 0;
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => (window.frameRequests++, request(callback));
  Object.defineProperty(window, 'el', {
    get: () => document.querySelector('ossein-player, openbone-player, spine-skeleton'),
  });
  const types = ['load', 'event', 'state', 'input'].flatMap((what) => [`ossein-${what}`, `openbone-${what}`]);
  for (const type of [...types, 'error']) {
    const note = (event: Event) =>
      window.heard.push({ type, detail: (event as CustomEvent).detail ?? (event as ErrorEvent).message });
    document.addEventListener(type, note, true);
  }
}

/** A page of the test's making, at the top of the examples' folder. */
export class Site {
  readonly fetched: string[] = [];

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    page.on('request', (request) => this.fetched.push(request.url().split('/').pop()!));
  }

  async file(name: string, content: string | Buffer | object): Promise<void> {
    const body = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
    await this.page.route(`${this.url}/${name}`, (route) => route.fulfill({ body }));
  }

  async open(html: string, script = '<script type="module" src="/dist/ossein.js"></script>'): Promise<void> {
    const body = `<!doctype html><link rel="icon" href="data:,"><body style="margin:0">${html}${script}`;
    await this.page.route(`${this.url}/page.html`, (route) => route.fulfill({ body, contentType: 'text/html' }));
    await this.page.goto(`${this.url}/page.html`);
  }

  /** Opens a page with one player, and waits until it has loaded. */
  async play(attributes: string, more = ''): Promise<Locator> {
    await this.open(`<ossein-player ${attributes}></ossein-player>${more}`);
    await this.page.evaluate(async () => void (await window.el.ready));
    return this.page.locator('ossein-player').first();
  }

  details(type: string) {
    return this.page.evaluate(
      (wanted) => window.heard.filter((each) => each.type === wanted).map((each) => each.detail),
      type,
    );
  }

  input(name: string) {
    return this.page.evaluate((input) => window.el.getInput(input), name);
  }

  text(slot: string) {
    return this.page.evaluate((name) => window.el.getText(name), slot);
  }

  states() {
    return this.page.evaluate(() => window.el.player?.states);
  }

  /** How many frames the page asks for in a stretch of time. */
  framesIn(milliseconds: number): Promise<number> {
    return this.page.evaluate(async (time) => {
      const before = window.frameRequests;
      await new Promise((done) => setTimeout(done, time));
      return window.frameRequests - before;
    }, milliseconds);
  }

  /** Waits until no frame is asked for, and checks that it stays so. */
  async expectRest(): Promise<void> {
    await expect.poll(() => this.framesIn(500)).toBe(0);
    expect(await this.framesIn(1000)).toBe(0);
  }

  async expectFrames(): Promise<void> {
    await expect.poll(() => this.framesIn(500)).toBeGreaterThan(1);
  }
}

export const test = base.extend<{ site: Site }>({
  site: async ({ page }, use) => {
    const fonts = join(ROOT, 'players/assets/fonts');
    const server = await serve({ '/dist/': 'dist', '/fonts/': fonts, '/': example('') });
    const uncaught: Error[] = [];
    page.on('pageerror', (error) => uncaught.push(error));
    await page.addInitScript(watch);
    await use(new Site(page, server.url));
    server.close();
    expect(uncaught).toEqual([]);
  },
});

export const screenshot = async (of: Locator): Promise<PNG> => PNG.sync.read(await of.screenshot());

export const pixel = ({ data, width }: PNG, x: number, y: number): number[] => [
  ...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3),
];

/** The share of pixels that differ by more than some levels of 255. */
export function shareDiffering(one: PNG, other: PNG, levels: number): number {
  expect([one.width, one.height]).toEqual([other.width, other.height]);
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(one.data[at + channel]! - other.data[at + channel]!) > levels)) count++;
  }
  return count / (one.width * one.height);
}
