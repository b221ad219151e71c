/** Bytes in a run that is worth sharing. */
const RUN_BYTES = 6;

/** How far gzip looks back. */
const WINDOW_BYTES = 32_000;

/** A run that more pieces have is in the window anyway. */
const MAX_OWNERS = 100;

interface Piece {
  index: number;
  size: number;
  runs: Run[];
  /** Of all its runs, and of those that are in the window. */
  weight: number;
  shared: number;
}

interface Run {
  owners: Piece[];
  /** A rare run counts for more, since it has fewer chances to be in the window. */
  weight: number;
}

/** The indices of some strings of bytes, in an order that compresses well: each is the one most like those before it. */
export function orderBySimilarity(contents: Buffer[]): number[] {
  const waiting = new Set(withSharedRuns(contents));
  const window = new Window();
  const likeness = (piece: Piece) => piece.shared / piece.weight;
  return contents.map(() => {
    const best = [...waiting].reduce((one, other) => (likeness(other) > likeness(one) ? other : one));
    waiting.delete(best);
    window.add(best);
    return best.index;
  });
}

function withSharedRuns(contents: Buffer[]): Piece[] {
  const ownersByRun = new Map<string, Piece[]>();
  const pieces = contents.map((content, index) => {
    // With some weight to begin with, one run does not make a tiny piece the best.
    const piece: Piece = { index, size: content.length, runs: [], weight: 2, shared: 0 };
    const text = content.toString('latin1');
    for (let at = 0; at + RUN_BYTES <= text.length; at++) {
      const run = text.slice(at, at + RUN_BYTES);
      const owners = ownersByRun.get(run);
      if (!owners) ownersByRun.set(run, [piece]);
      else if (owners.at(-1) !== piece) owners.push(piece);
    }
    return piece;
  });
  for (const owners of ownersByRun.values()) {
    if (owners.length === 1 || owners.length > MAX_OWNERS) continue;
    const run = { owners, weight: owners.length ** -0.5 };
    for (const owner of owners) {
      owner.runs.push(run);
      owner.weight += run.weight;
    }
  }
  return pieces;
}

/** The latest pieces. It keeps the `shared` of all the others up to date. */
class Window {
  readonly #pieces: Piece[] = [];
  readonly #counts = new Map<Run, number>();
  #room = WINDOW_BYTES;

  add(piece: Piece): void {
    this.#pieces.push(piece);
    this.#count(piece, 1);
    while (this.#room < 0 && this.#pieces.length > 1) this.#count(this.#pieces.shift()!, -1);
  }

  #count({ runs, size }: Piece, step: 1 | -1): void {
    this.#room -= step * size;
    for (const run of runs) {
      const before = this.#counts.get(run) ?? 0;
      this.#counts.set(run, before + step);
      if (before === 0 || before + step === 0) run.owners.forEach((owner) => (owner.shared += step * run.weight));
    }
  }
}
