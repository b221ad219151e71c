// For a script tag that is not a module. `data-also="openbone-player spine-skeleton"` on it registers those tags too.

import * as Ossein from './index.js';

Object.assign(window, { Ossein });

for (const tag of document.currentScript?.dataset.also?.match(/[^\s,]+/g) ?? []) {
  if (tag === 'spine-skeleton') Ossein.defineSpineSkeleton();
  else Ossein.definePlayerElement(tag);
  if (tag === 'openbone-player') {
    const definePlayerElement = (name = tag) => Ossein.definePlayerElement(name);
    Object.assign(window, { OpenBone: { ...Ossein, definePlayerElement } });
  }
}
