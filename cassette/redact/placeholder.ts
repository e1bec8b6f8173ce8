const FORMS = [
  /string|number|integer|boolean|object|array|null/, // A short-hand schema
  /\$[A-Z]+(?:_[A-Z]+)+|\$?\{\{? ?[A-Za-z_.]{1,40} ?\}?\}/, // A variable
  /<[A-Za-z_ -]{1,40}>|\.{3}|\*{3,}|/, // A gap to fill in
  /(?:YOUR|[Yy]our)[A-Za-z_ -]{0,24}(?:KEY|TOKEN|PASSWORD|key|token|password)(?:[-_ ](?:HERE|here))?/,
];
const PLACEHOLDER = new RegExp(
  `^(?:Bearer )?(?:${FORMS.map(({ source }) => source).join("|")})$`,
);

/** Whether a value only shows where a secret would go, as in sample code. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}
