// A digital search tree: every node holds an entry, and the bits of a key's hash choose the way down. It needs no
// balancing. An edit copies one path, and shares every other node with the map before.

interface Entry<Value> {
  readonly key: string;
  readonly value: Value;
  /** When the key was added, which is its place in an iteration. */
  readonly arrival: number;
}

interface Node<Value> {
  readonly entry: Entry<Value>;
  readonly left?: Node<Value>;
  readonly right?: Node<Value>;
  /** The retained maps and nodes that point at it. */
  holders: number;
}

type Tree<Value> = Node<Value> | undefined;

/** FNV-1a, with the well-mixed high bits folded into the low ones, which are used first. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let position = 0; position < key.length; position++)
    hash = Math.imul(hash ^ key.charCodeAt(position), 0x01000193);
  return hash ^ (hash >>> 16);
}

function nodeOf<Value>(entry: Entry<Value>, left: Tree<Value>, right: Tree<Value>): Node<Value> {
  return { entry, left, right, holders: 0 };
}

/** Any entry below the root may take its place, since they all share the path to it. */
function withoutRoot<Value>({ left, right }: Node<Value>): Tree<Value> {
  if (left) return nodeOf(left.entry, withoutRoot(left), right);
  return right && nodeOf(right.entry, undefined, withoutRoot(right));
}

/** The tree in which the key has this entry, or none. */
function edited<Value>(tree: Tree<Value>, key: string, path: number, entry?: Entry<Value>): Tree<Value> {
  if (!tree) return entry && nodeOf(entry, undefined, undefined);
  const { left, right } = tree;
  if (tree.entry.key === key) return entry ? nodeOf(entry, left, right) : withoutRoot(tree);
  return path & 1
    ? nodeOf(tree.entry, left, edited(right, key, path >>> 1, entry))
    : nodeOf(tree.entry, edited(left, key, path >>> 1, entry), right);
}

function collectEntries<Value>(tree: Tree<Value>, entries: Entry<Value>[]): void {
  if (!tree) return;
  entries.push(tree.entry);
  collectEntries(tree.left, entries);
  collectEntries(tree.right, entries);
}

/** Collects the entries of the nodes that the two trees do not share. */
function collectUnshared<Value>(one: Tree<Value>, other: Tree<Value>, entries: Set<Entry<Value>>): void {
  if (one === other) return;
  if (one) entries.add(one.entry);
  if (other) entries.add(other.entry);
  collectUnshared(one?.left, other?.left, entries);
  collectUnshared(one?.right, other?.right, entries);
}

function retainTree<Value>(tree: Tree<Value>, retain: (value: Value) => void): void {
  if (!tree || tree.holders++ > 0) return;
  retain(tree.entry.value);
  retainTree(tree.left, retain);
  retainTree(tree.right, retain);
}

function releaseTree<Value>(tree: Tree<Value>, release: (value: Value) => void): void {
  if (!tree || --tree.holders > 0) return;
  release(tree.entry.value);
  releaseTree(tree.left, release);
  releaseTree(tree.right, release);
}

/** A map that never changes. Its versions share structure, so an edit costs the logarithm of its size. */
export class PersistentMap<Value> {
  constructor(
    private readonly root?: Node<Value>,
    private readonly editCount: number = 0,
  ) {}

  get isEmpty(): boolean {
    return !this.root;
  }

  get(key: string): Value | undefined {
    return this.find(key)?.value;
  }

  has(key: string): boolean {
    return this.find(key) !== undefined;
  }

  /** The map in which the key stands for this value, or for none. */
  with(key: string, value: Value | undefined): PersistentMap<Value> {
    const entry = value === undefined ? undefined : { key, value, arrival: this.find(key)?.arrival ?? this.editCount };
    return new PersistentMap(edited(this.root, key, hashOf(key), entry), this.editCount + 1);
  }

  /** The keys come in the order in which they were added. */
  keys(): string[] {
    return this.entries().map(({ key }) => key);
  }

  values(): Value[] {
    return this.entries().map(({ value }) => value);
  }

  /** The keys that stand for something else in the other map, in the order in which they were added. */
  keysChangedSince(other: PersistentMap<Value>): string[] {
    const entries = new Set<Entry<Value>>();
    collectUnshared(this.root, other.root, entries);
    const changed = [...entries].filter((entry) => entry === (this.find(entry.key) ?? entry));
    return changed
      .filter(({ key }) => this.get(key) !== other.get(key))
      .sort((one, next) => one.arrival - next.arrival)
      .map(({ key }) => key);
  }

  /**
   * Counts references through the shared structure: only the values in nodes that no retained map has are passed on.
   * A value has had more calls of `retain` than of `release` for as long as any retained map holds it.
   */
  retain(retain: (value: Value) => void): void {
    retainTree(this.root, retain);
  }

  release(release: (value: Value) => void): void {
    releaseTree(this.root, release);
  }

  private find(key: string): Entry<Value> | undefined {
    let tree = this.root;
    for (let path = hashOf(key); tree && tree.entry.key !== key; path >>>= 1) tree = path & 1 ? tree.right : tree.left;
    return tree?.entry;
  }

  private entries(): Entry<Value>[] {
    const entries: Entry<Value>[] = [];
    collectEntries(this.root, entries);
    return entries.sort((one, other) => one.arrival - other.arrival);
  }
}
