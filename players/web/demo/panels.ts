// The controls for a document's inputs, and for the element's attributes.

import type { CanvasPlayer, InputInfo, OsseinPlayerElement, Value } from '@ossein/web';
import { make } from './dom.js';

const row = (name: string, control: HTMLElement) => {
  control.ariaLabel = name;
  return make('div', { className: 'row' }, make('span', { title: name }, name), control);
};

export interface InputRow {
  element: HTMLElement;
  show(value: Value): void;
}

export function inputRows(stage: OsseinPlayerElement, { instance }: CanvasPlayer): Map<string, InputRow> {
  const { controls, stateMachine } = instance;
  const rows = (stateMachine?.inputs ?? []).map((input) => {
    const slider = controls.find((control) => control.role === 'slider' && control.input === input.name);
    const made = inputRow(stage, input, slider?.role === 'slider' ? slider : undefined);
    made.show(instance.getInput(input.name));
    return [input.name, made] as const;
  });
  return new Map(rows);
}

function inputRow(stage: OsseinPlayerElement, input: InputInfo, range?: { min: number; max: number }): InputRow {
  const { name, type } = input;
  if (type === 'trigger') {
    return { element: row(name, make('button', { onclick: () => stage.fire(name) }, 'Fire')), show() {} };
  }
  if (type === 'bool') {
    const box = make('input', { type: 'checkbox', onchange: () => stage.setInput(name, box.checked) });
    return { element: row(name, box), show: (value) => (box.checked = value === true) };
  }
  const field = (kind: string, more: Partial<HTMLInputElement> = {}) => {
    const made = make('input', { type: kind, step: 'any', ariaLabel: name, ...more });
    made.addEventListener('input', () => (kind === 'text' || made.value !== '') && stage.setInput(name, made.value));
    return made;
  };
  // A document gives no range, unless a drag sets the input.
  const { min, max } = range ?? { min: 0, max: Math.max(1, 2 * Number(input.default)) };
  const fields =
    type === 'string' ? [field('text')] : [field('range', { min: `${min}`, max: `${max}` }), field('number')];
  const show = (value: Value) => {
    const text = typeof value === 'number' ? String(Number(value.toFixed(3))) : String(value ?? '');
    for (const each of fields) if (each !== document.activeElement) each.value = text;
  };
  return { element: row(name, type === 'string' ? fields[0]! : make('div', { className: 'pair' }, ...fields)), show };
}

export function attributeRows(stage: OsseinPlayerElement, { document: loaded }: CanvasPlayer): HTMLElement[] {
  const set = (name: string, value: string | null) =>
    value === null ? stage.removeAttribute(name) : stage.setAttribute(name, value);
  const choice = (name: string, absent: string, values: string[]) => {
    const select = make('select', {}, new Option(absent, ''), ...values.map((value) => new Option(value, value)));
    select.value = stage.getAttribute(name) ?? '';
    select.addEventListener('change', () => set(name, select.value || null));
    return row(name, select);
  };
  const flag = (name: string) => {
    const box = make('input', { type: 'checkbox', checked: stage.hasAttribute(name) });
    box.addEventListener('change', () => set(name, box.checked ? '' : null));
    return row(name, box);
  };
  const worn = stage.getAttribute('skin')?.split(',') ?? [];
  const skins = loaded.skins
    .filter((name) => name !== 'default')
    .map((value) => make('input', { type: 'checkbox', value, checked: worn.includes(value) }));
  const wardrobe = make('div', { className: 'chips' }, ...skins.map((box) => make('label', {}, box, box.value)));
  wardrobe.addEventListener('change', () =>
    set('skin', skins.flatMap((box) => (box.checked ? box.value : [])).join() || null),
  );

  const names = (list: { name: string }[]) => list.map(({ name }) => name);
  return [
    ...(loaded.machines.length > 1 ? [choice('state-machine', 'the first', names(loaded.machines))] : []),
    choice('animation', loaded.machines.length > 0 ? 'the state machine' : 'the first', names(loaded.animations)),
    ...(skins.length > 0 ? [row('skin', wardrobe)] : []),
    choice('fit', 'contain', ['cover', 'auto', 'none']),
    choice('speed', '1', ['0.1', '0.5', '2']),
    choice('motion', 'auto', ['full', 'reduced']),
    flag('muted'),
  ];
}
