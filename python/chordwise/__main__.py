"""`python -m chordwise`."""

import sys

from chordwise._cli import main

if __name__ == "__main__":
    sys.exit(main())
