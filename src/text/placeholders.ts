/** What we put in place of other people's text. The gate holds a write that would copy one of these into a file. */
export const BLOCKED = '[blocked: suspected prompt injection]';
export const REDACTED = '[secret redacted by devops]';
export const TRUNCATED = '[truncated by devops:';

export const PLACEHOLDERS: readonly string[] = [BLOCKED, REDACTED, TRUNCATED];
