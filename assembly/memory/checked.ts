/** Whether this is the checked build. What stands behind `if (CHECKED)` is not compiled into the shipped one. */
export const CHECKED = isDefined(ASC_CHECKED);

export function isChecked(): bool {
  return CHECKED;
}
