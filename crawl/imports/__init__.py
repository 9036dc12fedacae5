from crawl.imports.fields import FIELD_NAMES
from crawl.imports.report import Problem, Report
from crawl.imports.run import import_file, import_files

__all__ = ["FIELD_NAMES", "Problem", "Report", "import_file", "import_files"]
