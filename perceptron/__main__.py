"""`python -m perceptron`. Unlike the commands, this file runs on any Python."""

import sys

MIN_PYTHON_VERSION = (3, 15)

if __name__ == "__main__":
    if sys.version_info < MIN_PYTHON_VERSION:
        sys.stderr.write(
            "perceptron: the commands need Python %d.%d; the library runs here too, if you "
            "copy its directory\n" % MIN_PYTHON_VERSION
        )
        sys.exit(2)

    from .cli import main

    sys.exit(main())
