type WordLayout<Field extends string> = Readonly<Record<Field | 'byteLength', number>>;

/** Byte offsets for a record of 32-bit fields that threads share but no kernel reads. */
export function wordLayout<Field extends string>(...fields: Field[]): WordLayout<Field> {
  const offsets = fields.map((field, index) => [field, index * 4]);
  return Object.fromEntries([...offsets, ['byteLength', fields.length * 4]]);
}
