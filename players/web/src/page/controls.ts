// Real buttons and sliders that lie unseen over a document's listeners, for the keyboard and for screen readers.

import type { Player } from '../core/player.js';
import type { Control, Point } from '../core/types.js';
import type { PointerHost } from './pointers.js';

interface Offered {
  control: Control;
  /** It has the position and the focus ring. */
  frame: HTMLElement;
  widget: HTMLButtonElement | HTMLInputElement;
}

export class Controls {
  #offered: Offered[] = [];
  #machine: string | undefined;

  constructor(
    readonly layer: HTMLElement,
    readonly host: PointerHost,
    signal: AbortSignal,
  ) {
    // Chromium starts to scroll without asking if the topmost layer has no such listener, even one that no pointer hits.
    layer.addEventListener('touchmove', () => {}, { signal, passive: false });
    signal.addEventListener('abort', () => layer.replaceChildren());
  }

  /** Brings their places and values up to date. */
  update(player: Player, toCanvas: (point: Point) => Point): void {
    const machine = player.stateMachine?.name;
    if (machine !== this.#machine) {
      this.#machine = machine;
      this.#offered = player.controls.map((control) => this.#offer(control));
      this.layer.replaceChildren(...this.#offered.map(({ frame }) => frame));
    }
    for (const { control, frame, widget } of this.#offered) {
      const bounds = player.listenerBounds(control.listener);
      // Hiding the one that has the focus would lose the reader's place.
      frame.hidden = !bounds && !widget.matches(':focus');
      widget.ariaDisabled = bounds ? null : 'true';
      if (bounds) {
        const [[left, bottom], [right, top]] = [toCanvas(bounds.min), toCanvas(bounds.max)];
        frame.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
      }
      if (control.role === 'switch') widget.ariaChecked = String(Boolean(player.getInput(control.input)));
      if (control.role === 'slider') widget.value = String(player.getInput(control.input));
    }
  }

  #offer(control: Control): Offered {
    const frame = document.createElement('span');
    const widget = frame.appendChild(document.createElement(control.role === 'slider' ? 'input' : 'button'));
    frame.part.add('control');
    widget.ariaLabel = control.label;
    if (control.role === 'slider') {
      Object.assign(widget, { type: 'range', min: control.min, max: control.max, step: control.step ?? 'any' });
    } else if (control.role === 'switch') {
      widget.role = 'switch';
    }
    widget.addEventListener(control.role === 'slider' ? 'input' : 'click', () => {
      if (widget.ariaDisabled) return;
      this.host.act((player) => {
        if (control.role === 'slider') player.setInput(control.input, Number(widget.value));
        player.activate(control.listener);
      });
    });
    return { control, frame, widget };
  }
}
