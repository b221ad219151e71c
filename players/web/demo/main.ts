import { OsseinPlayerElement, type Finding } from '@ossein/web';
import { check } from '@ossein/web/headless';
import { byId, make } from './dom.js';
import { exhibitsOf, filesOf, type Exhibit, type Files } from './dropped.js';
import { attributeRows, inputRows, type InputRow } from './panels.js';

const EXAMPLES: Exhibit[] = [
  ['Button', 'Click it, or tab to it. A script keeps the count.'],
  ['Slider', 'Drag the knob, or use the arrow keys. Let go, and it sleeps.'],
  ['Knight', 'He watches the pointer. Click him, and raise his speed.'],
  ['Portal', 'Click the open portal, or shut its doors.'],
  ['Robot', 'A Spine rig under a state machine. Click it, and try both skins.'],
].map(([title = '', hint = '']) => ({ title, hint, src: `examples/${title.toLowerCase()}.obone` }));

const stage = byId('stage').firstElementChild;
if (!(stage instanceof OsseinPlayerElement)) throw new Error('the page has no player');

let shown: Exhibit | undefined;
let inputs = new Map<string, InputRow>();

const shelve = (exhibit: Exhibit): HTMLButtonElement => {
  const thumbnail = make('ossein-player', { resolveUrl: exhibit.resolveUrl, inert: true });
  const attributes = { src: exhibit.src, atlas: exhibit.atlas ?? '', autoplay: 'false', audio: 'off', clip: 'false' };
  for (const [name, value] of Object.entries(attributes)) thumbnail.setAttribute(name, value);
  thumbnail.addEventListener('error', (event) => event.preventDefault());
  const card = make('button', { className: 'card' }, thumbnail, exhibit.title);
  card.addEventListener('click', () => {
    for (const each of byId('shelf').children) each.ariaCurrent = String(each === card);
    void show(exhibit);
  });
  return byId('shelf').appendChild(card);
};

const show = async (exhibit: Exhibit) => {
  shown = exhibit;
  for (const name of stage.getAttributeNames()) stage.removeAttribute(name);
  for (const id of ['inputs', 'attributes', 'states', 'log', 'findings']) byId(id).replaceChildren();
  byId('failure').hidden = true;
  byId('hint').textContent = exhibit.hint;
  stage.resolveUrl = exhibit.resolveUrl;
  stage.src = exhibit.src;
  if (exhibit.atlas) stage.setAttribute('atlas', exhibit.atlas);
  stage.setAttribute('clip', 'false');

  const unreadable = ({ message }: Error): Finding[] => [
    { severity: 'error', code: 'unreadable', line: null, message },
  ];
  const findings = await check(exhibit.src, exhibit).catch(unreadable);
  if (shown !== exhibit) return;
  const items = findings.map(({ severity, code, line, message }) =>
    make(
      'li',
      { className: severity },
      make('code', {}, `${severity}[${code}] `),
      line ? `line ${line}: ` : '',
      message,
    ),
  );
  byId('findings').replaceChildren(
    ...(items.length > 0 ? items : [make('li', { className: 'clean' }, '✓ No faults.')]),
  );
};

const log = (kind: string, text: string) => {
  byId('log').prepend(make('li', { className: kind }, make('b', {}, kind), text));
  byId('log').children[200]?.remove();
};

stage.addEventListener('ossein-load', () => {
  inputs = inputRows(stage, stage.player!);
  const rows = [...inputs.values()].map(({ element }) => element);
  byId('inputs').replaceChildren(...(rows.length > 0 ? rows : [make('p', { className: 'none' }, 'It has none.')]));
  byId('attributes').replaceChildren(...attributeRows(stage, stage.player!));
  byId('pause').textContent = 'Pause';
});
stage.addEventListener('ossein-input', ({ detail }) => inputs.get(detail.name)?.show(detail.value));
stage.addEventListener('ossein-event', ({ detail }) => log('event', `${detail.name} ${detail.string}`));
stage.addEventListener('ossein-log', ({ detail }) => log('log', `${detail.script}: ${detail.message}`));
stage.addEventListener('ossein-state', ({ detail: { layer, from, to } }) => {
  log('state', `${layer}: ${from === null ? '' : `${from} → `}${to}`);
  byId('states').textContent = Object.values(stage.player!.states).join(' · ');
});
stage.addEventListener('error', (event) => {
  event.preventDefault();
  const message = event.message.replace(/blob:not-dropped cannot be read.*/, 'it is not among the files that you gave');
  log('error', message);
  Object.assign(byId('failure'), { hidden: false, textContent: message });
});

new MutationObserver(() => {
  const attributes = [...stage.attributes].map(({ name, value }) => (value ? ` ${name}="${value}"` : ` ${name}`));
  byId('snippet').textContent =
    `<script type="module" src="dist/ossein.js"></script>\n<ossein-player${attributes.join('')}></ossein-player>`;
}).observe(stage, { attributes: true });

byId('copy').addEventListener('click', () => void navigator.clipboard.writeText(byId('snippet').textContent));
byId('pause').addEventListener('click', () => {
  stage[stage.player?.playing ? 'pause' : 'play']();
  byId('pause').textContent = stage.player?.playing ? 'Pause' : 'Play';
});

// Counts the frames that the page really asks for, to show that a player at rest asks for none.
let frames = 0;
const requestFrame = window.requestAnimationFrame;
window.requestAnimationFrame = (callback) => (frames++, requestFrame(callback));
setInterval(() => {
  byId('activity').textContent = frames > 0 ? `${frames} frames a second` : 'asleep: no frames';
  byId('activity').classList.toggle('asleep', frames === 0);
  frames = 0;
}, 1000);

const take = (files: Files) => exhibitsOf(files).slice(0, 24).map(shelve)[0]?.click();
const picker = byId<HTMLInputElement>('picker');
picker.addEventListener('change', () => take(new Map([...picker.files!].map((file) => [file.name, file]))));
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, async (event) => {
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    if (type === 'drop') take(await filesOf(event.dataTransfer!));
  });
}

EXAMPLES.map(shelve)[0]!.click();
