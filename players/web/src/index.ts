// Importing this registers `<ossein-player>`.

import { definePlayerElement, type OsseinEventMap, type OsseinPlayerElement } from './page/element.js';

export * from './core/index.js';
export type { Fit } from './draw/view.js';
export { CanvasPlayer, type CanvasPlayerOptions, type Settings } from './page/canvas-player.js';
export { OsseinPlayerElement, definePlayerElement, type OsseinEventMap } from './page/element.js';
export { SpineSkeletonElement, defineSpineSkeleton } from './page/spine-skeleton.js';

declare global {
  interface HTMLElementTagNameMap {
    'ossein-player': OsseinPlayerElement;
  }
  // The events bubble, so any element and the document can hear them.
  interface GlobalEventHandlersEventMap extends OsseinEventMap {}
}

definePlayerElement();
