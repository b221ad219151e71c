import { serveDemo } from '../tools/demo.js';
import { draft, example, expect, test } from './support.js';

test('the demo plays the examples, and plays and checks files without sending them anywhere', async ({ page }) => {
  const demo = await serveDemo(0);
  try {
    await page.setViewportSize({ width: 1200, height: 900 });
    await page.goto(demo.url);
    const [stage, findings] = [page.locator('#stage ossein-player'), page.locator('#findings')];
    await expect(findings).toHaveText('✓ No faults.');
    await stage.getByRole('button').press('Enter');
    await expect(page.getByRole('spinbutton', { name: 'clicks' })).toHaveValue('1');
    await page.getByRole('button', { name: 'Robot' }).click();
    await page.getByRole('checkbox', { name: 'walking' }).check();
    await expect(page.locator('#log')).toContainText('footstep');
    await page.getByRole('checkbox', { name: 'violet' }).check();
    await expect(page.locator('#snippet')).toContainText('skin="violet"');
    await page.screenshot({ path: test.info().outputPath('demo.png') });

    const requests: string[] = [];
    page.on('request', (request) => request.url().startsWith('http') && requests.push(request.url()));
    await page
      .locator('#picker')
      .setInputFiles(['robot/robot.json', 'robot/robot.atlas', 'robot/robot.png', 'assets/click.wav'].map(example));
    await expect(page.locator('#snippet')).toContainText('src="robot.json" atlas="robot.atlas"');
    await expect(page.getByRole('combobox', { name: 'animation' })).toContainText('walk');
    await expect(page.locator('#failure')).toBeHidden();

    const faulty = JSON.stringify({ ...draft('slider.obone'), '<b>widht': 1 });
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], 'mine.obone'));
      return transfer;
    }, faulty);
    await page.dispatchEvent('body', 'drop', { dataTransfer });
    await expect(findings).toContainText(/warning\[unknown-field\] line 1: .*<b>widht/);
    await page.getByRole('spinbutton', { name: 'volume' }).fill('12');
    await expect(stage.locator('canvas')).toContainText('12');
    expect(requests.filter((url) => !url.endsWith('.wasm'))).toEqual([]);
  } finally {
    demo.close();
  }
});
