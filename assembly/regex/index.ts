export { listPatternMatches, splitAtMatches } from './match-lists';
export { extractMatches, findBadReplacement, replaceMatches, testMatches } from './matches';
export { clearStates } from './states';
