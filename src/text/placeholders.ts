/** What we put in place of other people's text. The gate holds a write that would copy one of these into a file. */
export const BLOCKED = '[blocked: suspected prompt injection]';
export const REDACTED = '[secret redacted by devops]';
export const MASKED = '[masked by devops]';
export const TRUNCATED = '[truncated by devops:';
/** Stands for the first character of one of our tags inside a body. */
export const ESCAPED_BRACKET = '&#60;';

export const PLACEHOLDERS: readonly string[] = [
  BLOCKED,
  REDACTED,
  MASKED,
  TRUNCATED,
  `${ESCAPED_BRACKET}external-content`,
  `${ESCAPED_BRACKET}/external-content`,
];
