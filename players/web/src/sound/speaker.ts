// The page's one audio context, which is made at the first gesture. A browser would keep an earlier one silent.

const GESTURES = ['pointerdown', 'pointerup', 'keydown', 'touchend'];

/** How long a context may take to start, during which sounds wait for it. */
const STARTING_MILLISECONDS = 500;

const listeners = new Set<() => void>();
let shared: AudioContext | undefined;
let gestureAt: number | undefined;

for (const type of GESTURES) {
  const hear = (event: Event) => {
    // A finger counts only once it lifts, and not if it scrolled.
    if (!event.isTrusted || navigator.userActivation?.hasBeenActive === false) return;
    gestureAt = performance.now();
    listeners.forEach((listener) => listener());
  };
  globalThis.window?.addEventListener(type, hear, { capture: true, passive: true });
}

/** Calls back at each gesture, and now if there has been one, until the signal. */
export function onGesture(listener: () => void, signal: AbortSignal): void {
  listeners.add(listener);
  signal.addEventListener('abort', () => listeners.delete(listener));
  if (gestureAt !== undefined) listener();
}

export const sharedContext = (): AudioContext => (shared ??= new AudioContext());

/** Whether a sound that starts now will be heard now, and not in a burst with others much later. */
export const isAudible = (context: BaseAudioContext): boolean =>
  context.state === 'running' || performance.now() - (gestureAt ?? -Infinity) < STARTING_MILLISECONDS;
