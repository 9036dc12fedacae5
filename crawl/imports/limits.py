"""What an import accepts. docs/importing.md lists the same."""

MAX_UPLOAD_BYTES = 100_000_000
