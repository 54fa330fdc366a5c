// The forms in which a file holds its records. Each codec both writes and reads, so the two cannot drift apart.

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export class ByteWriter {
  private buffer = new Uint8Array(1024);
  /** The view is replaced when the writer grows. */
  view: DataView = new DataView(this.buffer.buffer);
  length = 0;

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  clear(): void {
    this.length = 0;
  }

  byte(value: number): void {
    const at = this.extend(1);
    this.buffer[at] = value;
  }

  int64(value: bigint): void {
    const at = this.extend(8);
    this.view.setBigInt64(at, value, true);
  }

  append(bytes: Uint8Array): void {
    const at = this.extend(bytes.length);
    this.buffer.set(bytes, at);
  }

  zeros(count: number): void {
    const at = this.extend(count);
    this.buffer.fill(0, at, at + count);
  }

  /** Reserves `count` more bytes, which the caller must fill before it writes anything else. */
  reserve(count: number): Uint8Array {
    const at = this.extend(count);
    return this.buffer.subarray(at, at + count);
  }

  /** Returns where the new bytes start. */
  private extend(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length <= this.buffer.length) return at;
    const larger = new Uint8Array(2 * this.length);
    larger.set(this.buffer);
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
    return at;
  }
}

/** The reader throws a `RangeError` at the end of its bytes. */
export class ByteReader {
  private readonly view: DataView;
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  byte(): number {
    return this.view.getUint8(this.position++);
  }

  int64(): bigint {
    this.position += 8;
    return this.view.getBigInt64(this.position - 8, true);
  }

  /** The bytes are not copied. */
  take(count: number): Uint8Array {
    this.position += count;
    if (this.position > this.bytes.length) throw new RangeError('a record ends too soon');
    return this.bytes.subarray(this.position - count, this.position);
  }
}

export interface Codec<Value> {
  write(out: ByteWriter, value: Value): void;
  read(input: ByteReader): Value;
}

/** A whole number that is not negative, as LEB128. */
export const count: Codec<number> = {
  write(out, value) {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) out.byte((rest % 128) + 128);
    out.byte(rest);
  },
  read(input) {
    for (let value = 0, unit = 1; unit < 2 ** 49; unit *= 128) {
      const byte = input.byte();
      value += (byte % 128) * unit;
      if (byte < 128) return value;
    }
    throw new RangeError('a number is too large');
  },
};

export const int64: Codec<bigint> = { write: (out, value) => out.int64(value), read: (input) => input.int64() };

export const flag: Codec<boolean> = {
  write: (out, value) => out.byte(Number(value)),
  read: (input) => input.byte() !== 0,
};

export const bytes: Codec<Uint8Array> = {
  write(out, value) {
    count.write(out, value.length);
    if (value.length > 0) out.append(value);
  },
  read: (input) => input.take(count.read(input)),
};

/** A value that is written as another. */
export function mapped<Value, Stored>(
  codec: Codec<Stored>,
  store: (value: Value) => Stored,
  restore: (stored: Stored) => Value,
): Codec<Value> {
  return { write: (out, value) => codec.write(out, store(value)), read: (input) => restore(codec.read(input)) };
}

/** No UTF-8 has this byte. A text with half of a surrogate pair, which UTF-8 cannot hold, follows it as JSON. */
const ESCAPED = 0xff;

/** Commit after commit names the same table, and encoding a text takes a new buffer. */
let lastText = { value: '', bytes: new Uint8Array(0) };

function bytesOfText(value: string): Uint8Array {
  if (value === lastText.value) return lastText.bytes;
  const isEscaped = /\p{Surrogate}/u.test(value);
  const bytes = isEscaped ? encoder.encode(` ${JSON.stringify(value)}`).with(0, ESCAPED) : encoder.encode(value);
  lastText = { value, bytes };
  return bytes;
}

export const text: Codec<string> = mapped(bytes, bytesOfText, (stored) =>
  stored[0] === ESCAPED ? String(JSON.parse(decoder.decode(stored.subarray(1)))) : decoder.decode(stored),
);

export function optional<Value>(codec: Codec<Value>): Codec<Value | undefined> {
  return {
    write(out, value) {
      flag.write(out, value !== undefined);
      if (value !== undefined) codec.write(out, value);
    },
    read: (input) => (flag.read(input) ? codec.read(input) : undefined),
  };
}

export function list<Item>(item: Codec<Item>): Codec<readonly Item[]> {
  return {
    write(out, items) {
      count.write(out, items.length);
      for (const value of items) item.write(out, value);
    },
    read(input) {
      // The list grows as it is read, so a length that lies takes no memory.
      const items: Item[] = [];
      for (let left = count.read(input); left > 0; left--) items.push(item.read(input));
      return items;
    },
  };
}

/** The fields, in the order in which they are listed. The compiler asks for each that the type has or gains. */
export function record<Value>(fields: { readonly [Name in keyof Required<Value>]: Codec<Value[Name]> }): Codec<Value> {
  const names = Object.keys(fields) as (keyof Value)[];
  return {
    write(out, value) {
      for (const name of names) fields[name].write(out, value[name]);
    },
    read(input) {
      const value = {} as Value;
      for (const name of names) {
        const field = fields[name].read(input);
        if (field !== undefined) value[name] = field;
      }
      return value;
    },
  };
}

/** Encodes one of these words as its position among them. */
export function oneOf<Word extends string>(...words: readonly Word[]): Codec<Word> {
  return mapped(
    count,
    (word: Word) => words.indexOf(word),
    (position) => {
      if (position >= words.length) throw new RangeError('a record is of no known kind');
      return words[position];
    },
  );
}

export function encode<Value>(codec: Codec<Value>, value: Value): Uint8Array {
  const out = new ByteWriter();
  codec.write(out, value);
  return out.bytes;
}

export function decode<Value>(codec: Codec<Value>, encoded: Uint8Array): Value {
  return codec.read(new ByteReader(encoded));
}
