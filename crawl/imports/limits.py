"""What an import accepts. docs/importing.md lists the same."""

MAX_RECORD_LENGTH = 2_000_000
MAX_NESTING = 32
MAX_COLUMNS = 1000
MAX_ROWS_ABOVE_HEADER = 50
# A saved feed or page, or a workbook's styles: what has to be held whole.
MAX_DOCUMENT_BYTES = 20_000_000

# News shrinks to a third or so, and a bomb to a thousandth.
MAX_PACKING_RATIO = 200
FREELY_UNPACKED_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 20_000_000_000

# An upload has to be read within one task.
MAX_UPLOAD_BYTES = 100_000_000
MAX_UPLOAD_UNPACKED_BYTES = 500_000_000
MAX_UPLOAD_ROWS = 500_000
