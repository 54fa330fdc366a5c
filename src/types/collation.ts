import { MorselError } from './errors.js';
import { collationOf, type SqlType, typeText, VARCHAR } from './sql-type.js';

/** Each collation compares texts by what a function makes of them. Several apply in this order. */
export const COLLATION_FUNCTIONS = new Map([
  ['nocase', 'lower'],
  ['noaccent', 'strip_accents'],
  ['nfc', 'nfc_normalize'],
]);
const BY_BYTES = ['binary', 'c', 'posix'];

/** The type with a collation, which is written as names with dots between them. */
export function withCollation(type: SqlType, written: string): SqlType {
  if (type.name !== 'VARCHAR' && type.name !== 'NULL')
    throw new MorselError('BINDER', `Only a VARCHAR can have a collation, and this is of the type ${typeText(type)}`);
  const names = written.toLowerCase().split('.');
  if (names.length === 1 && BY_BYTES.includes(names[0])) return VARCHAR;
  const known = [...COLLATION_FUNCTIONS.keys()].filter((name) => names.includes(name));
  if (known.length === names.length) return { name: 'VARCHAR', collation: known.join('.') };
  const message = `The collation ${written} is not supported. There are NOCASE, NOACCENT and NFC, which a dot combines`;
  throw new MorselError('UNSUPPORTED', message);
}

/** The type that has a collation, if any has. Texts that meet cannot have different ones. */
export function commonCollated(types: readonly SqlType[]): SqlType | undefined {
  const collated = types.filter(collationOf);
  const names = [...new Set(collated.map(collationOf))];
  if (names.length > 1) throw new MorselError('BINDER', `Cannot mix the collations ${names.join(' and ')}`);
  return collated[0];
}
