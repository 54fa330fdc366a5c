// A section of docs/functions.md. Each key is a name and its aliases, and each value a line and an example.
export const title = 'Conditions and NULLs';
export const functions = {
  coalesce: ['The first argument that is not NULL. Later ones are not computed.', 'coalesce(NULL, 2, 3)'],
  ifnull: ['`coalesce` of two.', 'ifnull(NULL, 2)'],
  nullif: ['NULL if the two are equal, else the first.', 'nullif(2, 2)'],
  greatest: ['The largest argument, leaving out NULLs.', 'greatest(1, NULL, 3)'],
  least: ['The smallest argument, leaving out NULLs.', 'least(1, NULL, 3)'],
};
