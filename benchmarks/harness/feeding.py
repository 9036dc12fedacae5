"""Imports and analyses files one by one, in one process, since each start costs seconds.

python -m benchmarks.harness.feeding FILE...
"""

import sys

from django.core.management import call_command

from newsbrowser import cli

if __name__ == "__main__":
    _, first, *rest = sys.argv
    # The product's own entry point sets up Django and the database.
    sys.argv = ["manage.py", "import_articles", first]
    cli.main()
    call_command("analyse")
    for file in rest:
        call_command("import_articles", file)
        call_command("analyse")
