import { OsseinError } from '../core/error.js';
import type { CanvasPlayerOptions } from './canvas-player.js';
import { OsseinPlayerElement, definePlayerElement } from './element.js';

/** `<spine-skeleton>`: the same element, with the attributes of Spine's own, and the size of its parent. */
export class SpineSkeletonElement extends OsseinPlayerElement {
  static override observedAttributes = [...OsseinPlayerElement.observedAttributes, 'skeleton', 'raw-data'];

  get whenReady(): Promise<this> {
    return this.ready.then(() => this);
  }

  /** @internal */
  protected override hostStyle(style: string): string {
    return `${style}:host{display:block;width:100%;height:100%}`;
  }

  /** @internal */
  protected override loadingOptions(): CanvasPlayerOptions {
    const options = super.loadingOptions();
    const rawData = this.getAttribute('raw-data');
    return {
      ...options,
      src: this.getAttribute('skeleton') ?? options.src,
      stopped: !options.animation,
      resolveUrl: rawData ? embeddedFiles(rawData) : options.resolveUrl,
    };
  }
}

/** `raw-data` is a JSON object from each file's name to a `data:` URL, or to bare base64. */
function embeddedFiles(json: string): (path: string) => string | undefined {
  let files: Map<string, unknown>;
  try {
    files = new Map(Object.entries(JSON.parse(json)));
  } catch {
    throw new OsseinError('load', 'raw-data is not a JSON object; write {"hero.skel": "data:...", ...}');
  }
  return (path) => {
    const data = files.get(path) ?? files.get(path.split('/').pop()!);
    if (typeof data !== 'string') return undefined;
    return data.startsWith('data:') ? data : `data:;base64,${data}`;
  };
}

export function defineSpineSkeleton(): void {
  definePlayerElement('spine-skeleton', SpineSkeletonElement);
}
