import type { Page } from '@playwright/test';
import { draft, expect, test } from './support.js';

declare const speaker: { started: AudioBufferSourceNode[]; peak(): number };

/** Notes each source that starts, and listens to what reaches the speaker. */
const listen = (page: Page) =>
  page.addInitScript(() => {
    const started: AudioBufferSourceNode[] = [];
    let meter: AnalyserNode | undefined;
    const [{ start }, { connect }] = [AudioBufferSourceNode.prototype, AudioNode.prototype];
    AudioBufferSourceNode.prototype.start = function (...args) {
      started.push(this);
      start.apply(this, args);
    };
    AudioNode.prototype.connect = function (this: AudioNode, to: AudioNode) {
      if (to instanceof AudioDestinationNode)
        Reflect.apply(connect, this, [(meter ??= new AnalyserNode(this.context))]);
      return Reflect.apply(connect, this, [to]);
    } as typeof connect;
    const peak = () => {
      const samples = new Float32Array(2048);
      meter?.getFloatTimeDomainData(samples);
      return Number(Math.max(...samples).toFixed(3));
    };
    Object.assign(window, { speaker: { started, peak } });
  });

/** A second of WAV that stays at half of full scale, so that what is heard is half of the gain. */
function steadyWav(): Buffer {
  const header = '52494646 a43e0000 57415645 666d7420 10000000 01000100 401f0000 803e0000 02001000 64617461 803e0000';
  return Buffer.concat([Buffer.from(header.replaceAll(' ', ''), 'hex'), Buffer.alloc(16_000, Buffer.of(0, 0x40))]);
}

const state = (name: string, sounds: object[]) => ({ name, sounds });
const HUMMING = {
  format: 'openbone',
  width: 10,
  height: 10,
  audio: {
    master: 0.8,
    assets: [
      {
        name: 'steady',
        src: 'steady.wav',
        duration: 1,
      },
    ],
    buses: [
      {
        name: 'music',
        volume: 0.5,
      },
    ],
    sounds: [
      {
        name: 'hum',
        asset: 'steady',
        bus: 'music',
        volume: 0.6,
        rate: 1.5,
        loop: true,
        fadeIn: 0.1,
        fadeOut: 0.1,
      },
      {
        name: 'beep',
        asset: 'steady',
      },
    ],
  },
  stateMachines: [
    {
      name: 'machine',
      inputs: [
        {
          name: 'hush',
          type: 'trigger',
        },
      ],
      layers: [
        {
          name: 'layer',
          entry: 'humming',
          states: [
            state(
              'humming',
              ['hum', 'beep'].map((sound) => ({
                sound,
                on: 'enter',
                action: 'play',
              })),
            ),
            state('quiet', []),
          ],
          transitions: [
            {
              from: 'humming',
              to: 'quiet',
              conditions: [{ input: 'hush' }],
            },
          ],
        },
      ],
    },
  ],
};

test('a loop waits for a gesture, a one-shot is dropped, and gains, mutes and pauses are heard', async ({
  site,
  page,
}) => {
  await listen(page);
  await site.file('steady.wav', steadyWav());
  await site.file('hum.obone', HUMMING);
  const element = await site.play('src="hum.obone"');
  const started = () =>
    page.evaluate(() => speaker.started.map(({ loop, playbackRate }) => [loop, playbackRate.value]));
  const expectGain = (gain: number) => expect.poll(() => page.evaluate(() => speaker.peak())).toBeCloseTo(gain / 2, 2);
  await page.waitForTimeout(500);
  expect(await started()).toEqual([]);

  await page.keyboard.press('a');
  const gain = 0.6 * 0.5 * 0.8;
  await expectGain(gain);
  expect(await started()).toEqual([[true, 1.5]]);
  await element.evaluate((el) => el.setAttribute('speed', '2'));
  await expect.poll(started).toEqual([[true, 3]]);

  for (const [silence, restore] of [
    [() => window.el.setMuted(true), () => window.el.setMuted(false)],
    [() => window.el.setBusMuted('music'), () => window.el.toggleBus('music')],
    [() => window.el.setBusMuted(null), () => window.el.setBusMuted('master', false)],
    [() => window.el.pause(), () => window.el.play()],
  ] as (() => unknown)[][]) {
    await page.evaluate(silence!);
    await expectGain(0);
    await page.evaluate(restore!);
    await expectGain(gain);
  }
  await page.evaluate(() => window.el.fire('hush'));
  await expectGain(0);
  expect(await site.details('ossein-load')).toHaveLength(1);
});

test('the click that unlocks sound is itself heard', async ({ site, page }) => {
  await listen(page);
  await (await site.play('src="button.obone"')).click();
  await expect
    .poll(() => page.evaluate(() => speaker.started.map(({ buffer }) => buffer!.duration.toFixed(2))))
    .toEqual(['0.12']);
});

test('with audio off no sound is fetched, and one that is missing is reported', async ({ site }) => {
  await site.play('src="button.obone" audio="off"');
  expect(site.fetched).not.toContain('click.wav');
  const document = draft('button.obone');
  document.audio.assets[0].src = 'gone.wav';
  await site.file('mute.obone', document);
  await site.play('src="mute.obone"');
  await expect.poll(() => site.details('error')).toEqual([expect.stringMatching(/sound "click.wav".*gone.wav.*404/)]);
});
