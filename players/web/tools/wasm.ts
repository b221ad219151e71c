// Just enough of WebAssembly's binary format to get at a module's functions and their names.

const [CUSTOM, IMPORTS, CODE] = [0, 2, 10];
const FUNCTION_NAMES = 1;

class Reader {
  #at = 0;

  constructor(readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.#at === this.bytes.length;
  }

  /** Unsigned LEB128. */
  number(): number {
    const byte = this.bytes[this.#at++]!;
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  sized(): Buffer {
    const length = this.number();
    return this.bytes.subarray(this.#at, (this.#at += length));
  }

  list<T>(item: (reader: this) => T): T[] {
    return Array.from({ length: this.number() }, () => item(this));
  }

  sections(): Section[] {
    const sections = [];
    while (!this.isDone) sections.push({ id: this.number(), content: this.sized() });
    return sections;
  }
}

interface Section {
  id: number;
  content: Buffer;
}

const number = (value: number): Buffer =>
  value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of((value % 128) + 128), number(value >> 7)]);
const sized = (bytes: Buffer) => Buffer.concat([number(bytes.length), bytes]);
const list = (items: Buffer[]) => Buffer.concat([number(items.length), ...items]);
const section = ({ id, content }: Section) => Buffer.concat([number(id), sized(content)]);

export interface WasmFunction {
  name: string;
  body: Buffer;
}

/** Lets `change` alter the names and bodies of the functions that a module defines. All its imports must be functions. */
export function editFunctions(module: Buffer, change: (functions: WasmFunction[]) => void): Buffer {
  const sections = new Reader(module.subarray(8)).sections();
  const find = (id: number) => sections.find((each) => each.id === id)!;
  const importCount = new Reader(find(IMPORTS).content).number();
  const bodies = new Reader(find(CODE).content).list((reader) => reader.sized());

  const title = sized(Buffer.from('name'));
  const naming = sections.find(({ id, content }) => id === CUSTOM && title.equals(content.subarray(0, title.length)));
  const parts = naming ? new Reader(naming.content.subarray(title.length)).sections() : [];
  const table = parts.find(({ id }) => id === FUNCTION_NAMES)?.content ?? number(0);
  const names = new Map(new Reader(table).list((reader) => [reader.number(), reader.sized().toString()]));

  const functions = bodies.map((body, index) => ({ name: names.get(importCount + index) ?? '', body }));
  change(functions);

  find(CODE).content = list(functions.map(({ body }) => sized(body)));
  const entries = functions.map(({ name }, index) =>
    Buffer.concat([number(importCount + index), sized(Buffer.from(name))]),
  );
  const content = Buffer.concat([title, section({ id: FUNCTION_NAMES, content: list(entries) })]);
  const kept = sections.filter((each) => each !== naming);
  return Buffer.concat([module.subarray(0, 8), ...[...kept, { id: CUSTOM, content }].map(section)]);
}
