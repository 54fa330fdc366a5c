export { checkJson } from './check';
export { listChildren, listDescendants, splitMembers } from './children';
export { containsJson } from './contains';
export { classifyJson, markKinds, measureJsonArrays } from './kinds';
export { followPaths } from './path';
export { joinJson, rewriteJson } from './rewrite';
export { walkJson } from './tree';
