"""The ``perilune`` command."""

import sys

from perilune import _native


def main() -> None:
    sys.exit(_native.run_arguments(["perilune", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
