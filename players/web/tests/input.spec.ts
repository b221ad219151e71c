import type { Page } from '@playwright/test';
import { draft, expect, test } from './support.js';

// At these sizes one unit is one pixel.
const BUTTON = 'src="button.obone" style="width:400px;height:280px"';
const SLIDER = 'src="slider.obone" style="width:540px;height:280px"';
const ON_BUTTON = [200, 165] as const;
const TRACK_Y = 187;
const xOf = (volume: number) => 160 + 2.8 * volume;

const cursor = (page: Page) => page.locator('canvas').evaluate((canvas) => getComputedStyle(canvas).cursor);

test('the button is hovered and clicked, and counts', async ({ site, page }) => {
  await site.play(BUTTON);
  await page.mouse.move(...ON_BUTTON);
  await expect.poll(() => site.states()).toEqual({ button: 'hover' });
  expect(await cursor(page)).toBe('pointer');
  await page.mouse.click(...ON_BUTTON);
  await expect.poll(() => site.text('label')).toBe('1 click');
  await page.mouse.click(...ON_BUTTON, { button: 'right' });
  await page.mouse.click(...ON_BUTTON);
  await page.mouse.move(10, 10);
  await expect.poll(() => site.states()).toEqual({ button: 'idle' });
  expect(await site.text('label')).toBe('2 clicks');
  expect(await cursor(page)).toBe('auto');
  expect(await site.details('ossein-event')).toMatchObject([{ name: 'pressed' }, { name: 'pressed' }]);
});

test('the pointer follows a CSS transform', async ({ site, page }) => {
  await site.play('src="button.obone" style="width:400px;height:280px;transform:scale(0.5);transform-origin:0 0"');
  await page.mouse.click(100, 82);
  await expect.poll(() => site.text('label')).toBe('1 click');
  expect(await page.evaluate(() => window.el.player!.clientToSkeleton(110, 80))).toEqual([20, 5]);
});

test('a drag of the slider goes on outside the element', async ({ site, page }) => {
  await site.play(SLIDER);
  await page.mouse.move(xOf(60), TRACK_Y);
  await expect.poll(() => cursor(page)).toBe('grab');
  await page.mouse.down();
  await page.mouse.move(xOf(80), TRACK_Y);
  await expect.poll(() => site.input('volume')).toBe(80);
  expect(await cursor(page)).toBe('grabbing');
  await page.mouse.move(xOf(25), 550);
  await expect.poll(() => site.input('volume')).toBe(25);
  await page.mouse.up();
  await expect.poll(() => site.input('held')).toBe(false);
  expect(await site.details('ossein-event')).toMatchObject([{ name: 'changed' }]);
});

test('what is clipped away cannot be clicked', async ({ site, page }) => {
  await site.file('narrow.obone', { ...draft('button.obone'), width: 100, originX: 50 });
  const element = await site.play('src="narrow.obone" style="width:400px;height:280px"');
  await page.mouse.click(300, 165);
  await page.mouse.click(...ON_BUTTON);
  await expect.poll(() => site.input('clicks')).toBe(1);
  await element.evaluate((el) => el.setAttribute('clip', 'false'));
  await page.mouse.click(300, 165);
  await expect.poll(() => site.input('clicks')).toBe(2);
  expect(await site.details('ossein-event')).toHaveLength(2);
});

test('the keyboard presses the button, which a screen reader can name and read', async ({ site, page }) => {
  const element = await site.play(BUTTON);
  await page.keyboard.press('Tab');
  const control = element.getByRole('button', { name: /\w/ });
  await expect(control).toBeFocused();
  expect(await control.boundingBox()).toEqual({ x: 72, y: 119, width: 256, height: 100 });
  await page.keyboard.press('Enter');
  await expect.poll(() => site.text('label')).toBe('1 click');
  await page.keyboard.press('Space');
  await expect(element.locator('canvas')).toHaveText('2 clicks');
});

test('the arrow keys follow the picture in a page that reads from right to left', async ({ site }) => {
  const element = await site.play('src="slider.obone" dir="rtl"');
  await element.getByRole('slider').press('ArrowRight');
  await expect.poll(() => site.input('volume')).toBeGreaterThan(60);
});

test('the keyboard works a switch and a slider', async ({ site, page }) => {
  const element = await site.play(SLIDER);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await expect(element.getByRole('switch', { name: 'Mute' })).toBeChecked();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => site.input('volume')).toBe(61);
  await page.keyboard.press('Home');
  await expect.poll(() => site.text('value')).toBe('0');
  await page.evaluate(() => window.el.setInput('volume', 35));
  await expect(element.getByRole('slider', { name: 'Volume' })).toHaveValue('35');
});

test.describe('with a finger', () => {
  test.use({ hasTouch: true });

  async function swipe(page: Page, [x, y]: number[], [byX, byY]: number[]) {
    const session = await page.context().newCDPSession(page);
    for (let step = 0; step <= 10; step++) {
      const touchPoints = [{ x: x! + (byX! * step) / 10, y: y! + (byY! * step) / 10 }];
      await session.send('Input.dispatchTouchEvent', { type: step ? 'touchMove' : 'touchStart', touchPoints });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }

  test('the knob is dragged, and what hits nothing scrolls the page', async ({ site, page }) => {
    await site.play(SLIDER, '<div style="height:3000px"></div>');
    await site.expectRest();
    await swipe(page, [xOf(60), TRACK_Y], [-56, -150]);
    await expect.poll(() => site.input('volume')).toBe(40);
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await swipe(page, [520, 270], [0, -150]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
    expect(await site.input('volume')).toBe(40);
  });

  test('a tap clicks once, and leaves no hover', async ({ site, page }) => {
    await site.play(BUTTON);
    await page.touchscreen.tap(...ON_BUTTON);
    await expect.poll(() => site.text('label')).toBe('1 click');
    await expect.poll(() => site.states()).toEqual({ button: 'idle' });
  });
});
