export const title = 'Conditions and NULLs';
export const functions = {
  coalesce: ['The first argument that is not NULL. Later ones are not computed.', 'coalesce(NULL, 2, 3)'],
  ifnull: ['`coalesce` of two.', 'ifnull(NULL, 2)'],
  nullif: ['NULL if the two are equal, else the first.', 'nullif(2, 2)'],
  if: ['The second argument if the first is true, else the third.', "if(1 < 2, 'yes', 'no')"],
  greatest: ['The largest argument, leaving out NULLs.', 'greatest(1, NULL, 3)'],
  least: ['The smallest argument, leaving out NULLs.', 'least(1, NULL, 3)'],
  typeof: ['The name of the type.', 'typeof(1.5)'],
};
