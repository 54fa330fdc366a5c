export { digestStrings } from './digests';
export { hashValues } from './hash-values';
export { addToSqlHashes } from './sql-hash';
