/** The painted blocks, with undo and redo. The home block is always among `blocks`. */

const HISTORY_LIMIT = 200;

export class Drawing {
  home: number | null = null;

  private painted: Set<number>;
  private committed: number[];
  private readonly past: number[][] = [];
  private future: number[][] = [];

  /** `show` is told of each block that comes or goes. */
  constructor(
    home: number | null,
    blocks: number[],
    private readonly show: (block: number, included: boolean) => void,
  ) {
    this.committed = blocks.filter((block) => block !== home);
    this.painted = new Set(this.committed);
    for (const block of this.painted) show(block, true);
    if (home !== null) this.moveHome(home);
  }

  get blocks(): Set<number> {
    return this.home === null ? new Set(this.painted) : new Set([this.home, ...this.painted]);
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** The old home stays only if the brush went over it. */
  moveHome(home: number): void {
    if (this.home !== null) this.show(this.home, this.painted.has(this.home));
    this.home = home;
    this.show(home, true);
  }

  /** Part of a stroke, which `commit` or `cancel` ends. */
  set(blocks: Iterable<number>, painted: boolean): void {
    for (const block of blocks) {
      if (this.painted.has(block) === painted) continue;
      if (painted) this.painted.add(block);
      else this.painted.delete(block);
      if (block !== this.home) this.show(block, painted);
    }
  }

  /** Makes the stroke one step of the history. False if it changed nothing. */
  commit(): boolean {
    const { committed, painted } = this;
    if (committed.length === painted.size && committed.every((block) => painted.has(block))) {
      return false;
    }
    this.past.push(committed);
    if (this.past.length > HISTORY_LIMIT) this.past.shift();
    this.future = [];
    this.committed = [...painted];
    return true;
  }

  cancel(): void {
    this.restore(this.committed);
  }

  undo(): boolean {
    return this.travel(this.past, this.future);
  }

  redo(): boolean {
    return this.travel(this.future, this.past);
  }

  private travel(from: number[][], to: number[][]): boolean {
    const blocks = from.pop();
    if (!blocks) return false;
    to.push(this.committed);
    this.restore(blocks);
    return true;
  }

  private restore(blocks: number[]): void {
    const wanted = new Set(blocks);
    const extra = [...this.painted].filter((block) => !wanted.has(block));
    this.set(extra, false);
    this.set(blocks, true);
    this.committed = blocks;
  }
}
