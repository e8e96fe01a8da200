// docs/mcp.md states each of these.

export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** Strings, numbers, lists and objects in one line. */
export const MAX_VALUES = 1_000_000;
/** Lines in a row that are no message, or that answer nothing. */
export const MAX_JUNK_LINES = 10_000;
/** Requests that wait for an answer, in each direction. */
export const MAX_WAITING = 1000;
export const MAX_TOOLS = 2000;
export const MAX_PAGES = 500;
export const MAX_DEFINITION_CHARS = 1024 * 1024;

/** For a greeting or a list. */
export const SHORT_WAIT_SECONDS = 60;
/** For anything else, since a tool may run a whole build. */
export const LONG_WAIT_SECONDS = 3600;

export const MESSAGE_LIMIT = `${MAX_MESSAGE_BYTES / 1024 / 1024} MB`;
/** How long a message waits for the pretrained model, the loading of it included. */
export const MODEL_WAIT_MS = 5000;
