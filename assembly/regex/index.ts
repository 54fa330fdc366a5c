export { extractMatches, replaceMatches, testMatches } from './matches';
export { clearStates } from './states';
