#!/usr/bin/env python
from newsbrowser.cli import main

if __name__ == "__main__":
    main()
