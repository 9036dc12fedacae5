"""Files to articles: `formats` finds records, `reading` makes drafts, and `run` stores them."""

from crawl.imports.headings import FIELD_NAMES
from crawl.imports.options import Options
from crawl.imports.report import Problem, Report
from crawl.imports.run import import_file, import_files

__all__ = ["FIELD_NAMES", "Options", "Problem", "Report", "import_file", "import_files"]
