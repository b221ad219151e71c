// One instance of the WebAssembly module. `runtime/src/lib.rs` is the other half.

import { OsseinError, messageOf } from './error.js';
import { read } from './files.js';

export type Argument = Uint8Array | string | number | boolean | null | undefined;

interface Exports {
  memory: WebAssembly.Memory;
  call(handle: number): number;
  advance(player: number, seconds: number): number;
  draw(player: number, zoom: number, x: number, y: number): number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Runtime {
  #exports!: Exports;
  #arguments: Argument[] = [];
  #next = 0;
  #argument: Uint8Array | number = 0;
  #replies: unknown[] = [];
  #failure?: OsseinError;

  static async load(url: URL): Promise<Runtime> {
    const runtime = new Runtime();
    const bytes = await read(url);
    try {
      const { instance } = await WebAssembly.instantiate(bytes, { host: runtime.#imports() });
      runtime.#exports = instance.exports as unknown as Exports;
    } catch (error) {
      throw new OsseinError('load', `${url.href} cannot be run as WebAssembly: ${messageOf(error)}`);
    }
    return runtime;
  }

  /** Whether it has trapped. Its memory is then in no known state, so it takes no more calls. */
  get isBroken(): boolean {
    return this.#failure !== undefined;
  }

  /** It is replaced whenever it grows. */
  get memory(): ArrayBuffer {
    return this.#exports.memory.buffer;
  }

  /** Makes a call by name, and returns all its replies. */
  call<T>(handle: number, ...nameAndArguments: Argument[]): T[] {
    [this.#arguments, this.#next] = [nameAndArguments, 0];
    const isDone = this.#enter('call', handle);
    this.#arguments = [];
    const replies = this.takeReplies<T>();
    if (!isDone) throw new OsseinError('call', String(replies.pop()));
    return replies;
  }

  /** Returns the seconds for which the player is then asleep, or NaN. Its notices are the replies. */
  advance(player: number, seconds: number): number {
    return this.#enter('advance', player, seconds);
  }

  /** Returns the address of the frame's table. Its texts are the replies. */
  draw(player: number, zoom: number, x: number, y: number): number {
    return this.#enter('draw', player, zoom, x, y);
  }

  takeReplies<T>(): T[] {
    return this.#replies.splice(0) as T[];
  }

  #enter(name: 'call' | 'advance' | 'draw', handle: number, a = 0, b = 0, c = 0): number {
    if (this.#failure) throw this.#failure;
    try {
      return this.#exports[name](handle, a, b, c);
    } catch (error) {
      const message = `the runtime stopped (${messageOf(error)}), perhaps for lack of memory; load the document again`;
      throw (this.#failure = new OsseinError('runtime', message));
    }
  }

  #imports(): WebAssembly.ModuleImports {
    const replies = this.#replies;
    const bytes = (start: number, length: number) => new Uint8Array(this.memory, start >>> 0, length);
    return {
      milliseconds: () => performance.now(),
      parse_number: (start: number, length: number) => Number(decoder.decode(bytes(start, length))),
      float_remainder: (dividend: number, divisor: number) => dividend % divisor,
      round_to_seven_digits: (number: number) => Number(number.toPrecision(7)),
      write_number: (number: number, decimals: number, to: number, room: number) =>
        encoder.encodeInto(decimals < 0 ? String(number) : number.toFixed(decimals), bytes(to, room)).written,

      // The kinds are those of `runtime/src/arguments.rs`.
      next_argument: () => {
        const argument = this.#arguments[this.#next++];
        if (argument === undefined || argument === null) return argument === null ? 1 : 0;
        if (typeof argument === 'boolean' || typeof argument === 'number') {
          this.#argument = Number(argument);
          return typeof argument === 'boolean' ? 2 : 3;
        }
        this.#argument = ArrayBuffer.isView(argument) ? argument : encoder.encode(argument);
        return 4;
      },
      argument_number: () => (typeof this.#argument === 'number' ? this.#argument : this.#argument.length),
      copy_argument: (to: number) => {
        const from = this.#argument as Uint8Array;
        bytes(to, from.length).set(from);
        this.#argument = 0;
      },

      push_null: () => replies.push(null),
      push_boolean: (flag: number) => replies.push(flag !== 0),
      push_number: (number: number) => replies.push(number),
      push_text: (start: number, length: number) => replies.push(decoder.decode(bytes(start, length))),
      push_bytes: (start: number, length: number) => replies.push(bytes(start, length).slice()),
      fold_list: (count: number) => replies.push(replies.splice(replies.length - count)),
      fold_object: () => {
        const keys = (replies.pop() as string).trim().split(' ');
        const [values, object] = [replies.splice(-keys.length), {} as Record<string, unknown>];
        keys.forEach((key, index) => (object[key] = values[index]));
        replies.push(object);
      },
    };
  }
}

const forgotten = new FinalizationRegistry<() => void>((free) => free());

/** Something that lives in a runtime's memory. The garbage collector frees it if `dispose` does not. */
export class Handle {
  #number: number | undefined;
  readonly #free: () => void;

  constructor(
    readonly runtime: Runtime,
    number: number,
    freeingCall: string,
  ) {
    this.#number = number;
    this.#free = freeing(runtime, number, freeingCall);
    forgotten.register(this, this.#free, this);
  }

  get number(): number {
    if (this.#number === undefined) throw new OsseinError('call', 'this has been disposed of');
    return this.#number;
  }

  /** Makes a call, and returns its only reply. */
  ask<T>(...nameAndArguments: Argument[]): T {
    return this.runtime.call<T>(this.number, ...nameAndArguments)[0] as T;
  }

  dispose(): void {
    if (forgotten.unregister(this)) this.#free();
    this.#number = undefined;
  }
}

/** Made apart from its handle, which it must not keep alive. */
const freeing = (runtime: Runtime, number: number, call: string) => () => {
  if (!runtime.isBroken) runtime.call(number, call);
};
