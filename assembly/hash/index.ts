export { digestStrings } from './digests';
export { hashValues } from './hash-values';
export { addListsToSqlHashes, addToSqlHashes } from './sql-hash';
