export { digestStrings } from './digests';
export { fingerprintStrings } from './fingerprints';
export { hashValues } from './hash-values';
export { addListsToSqlHashes, addToSqlHashes } from './sql-hash';
export { XXHASH_STRIPE_BYTES, xxhash64 } from './xxhash64';
