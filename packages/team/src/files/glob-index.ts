import { addTo } from "../collections.ts";
import { FilePattern } from "./overlap.ts";

const FEW = 8;

/** Finds the globs that may overlap a path or another glob, by whichever of its fixed parts rules out most. */
export class GlobIndex<Glob extends { pattern: FilePattern }> {
  readonly #indexes: PrefixIndex<Glob>[] = [];

  constructor(private readonly globs: Glob[]) {}

  candidatesFor(pattern: FilePattern): Glob[] {
    let best = [this.globs];
    let fewest = this.globs.length;
    for (let slot = 0; slot < FilePattern.SLOTS && fewest > FEW; slot++) {
      const key = pattern.fixedText(slot);
      if (key === "") continue;
      this.#indexes[slot] ??= new PrefixIndex(this.globs, (glob) => glob.pattern.fixedText(slot));
      const found = this.#indexes[slot]?.comparableTo(key, fewest);
      if (found) [best, fewest] = [found, found.reduce((count, each) => count + each.length, 0)];
    }
    return best.flat();
  }
}

class PrefixIndex<Item> {
  readonly #byKey = new Map<string, Item[]>();
  readonly #keys: string[];

  constructor(items: Item[], keyOf: (item: Item) => string) {
    for (const item of items) addTo(this.#byKey, keyOf(item), item);
    this.#keys = [...this.#byKey.keys()].sort();
  }

  /** The items whose key starts with this one, or is a start of it. Null if there are `limit` or more. */
  comparableTo(key: string, limit: number): Item[][] | null {
    const first = this.#placeOf(key);
    const end = this.#placeOf(`${key}\uffff`);
    if (end - first >= limit) return null;
    const shorter = Array.from({ length: key.length }, (_, length) => key.slice(0, length));
    const found = [...shorter, ...this.#keys.slice(first, end)].map((each) => this.#byKey.get(each) ?? []);
    return found.reduce((count, each) => count + each.length, 0) < limit ? found : null;
  }

  #placeOf(key: string): number {
    let [low, high] = [0, this.#keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#keys[middle] ?? "") < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
