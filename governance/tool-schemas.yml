# JSON Schemas for tool arguments, by exact tool name. A call that does not fit is denied. These require only what
# the gate reads, and accept unknown fields. Your own schemas apply on top of them.
schemas:
  Bash: { type: object, required: [command], properties: { command: { type: string } } }
  Read: &file { type: object, required: [file_path], properties: { file_path: { type: string, minLength: 1 } } }
  Write:
    type: object
    required: [file_path]
    properties: { file_path: { type: string, minLength: 1 }, content: { type: string } }
  Edit:
    type: object
    required: [file_path]
    properties: { file_path: { type: string, minLength: 1 }, new_string: { type: string } }
  MultiEdit: *file
  NotebookEdit:
    { type: object, required: [notebook_path], properties: { notebook_path: { type: string, minLength: 1 } } }
  Grep: &search { type: object, properties: { path: { type: [string, "null"] } } }
  Glob: *search
  WebFetch: { type: object, required: [url], properties: { url: { type: string } } }
  Monitor: { type: object, properties: { command: { type: string } } }
