"""`python -m game` is the `jagsaw` command."""

import sys

from game.cli import main

sys.exit(main())
