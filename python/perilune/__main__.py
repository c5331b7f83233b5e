"""The ``perilune`` command."""

import os
import sys

from perilune import _native


def main() -> None:
    # As in src/main.rs, this keeps Mesa from printing "error:" when it looks for Wayland.
    if "XDG_RUNTIME_DIR" not in os.environ:
        os.environ["NODEVICE_SELECT"] = "1"
    sys.exit(_native.run_arguments(["perilune", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
