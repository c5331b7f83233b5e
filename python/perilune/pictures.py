"""Pictures, and the choices that they share with films."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perilune import _native
from perilune._convert import Frozen, StrPath, check_least


def look(
    size: tuple[int, int] = (1280, 720),
    theme: str | None = None,
    color_by: str | None = None,
    view: tuple[float, float, float, float] | None = None,
    roll: float | None = None,
    time: float | None = None,
    figure: bool = False,
    no_ui: bool = False,
    **unknown: Any,
) -> _native.Look:
    """The choices of ``perilune shot``, by the names of its flags."""
    if unknown:
        known = "size, theme, color_by, view, roll, time, figure and no_ui"
        raise TypeError(f"the choices of a picture are {known}, not {', '.join(unknown)}")
    width, height = size
    check_least(1, width=width, height=height)
    theme = theme or ("paper" if figure else "dark")
    return _native.Look((width, height), theme, color_by, (view, roll, time), bool(figure), not no_ui)


class Picture(Frozen):
    """A rendered image. It shows itself in a notebook."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """Of the shape (height, width, 3)."""
        width, height = self._native.size()
        return np.frombuffer(self._native.rgb(), np.uint8).reshape(height, width, 3)

    def save(self, path: StrPath) -> None:
        """Writes a PNG, a JPEG or an SVG, as the name's extension asks. That of any other format is refused."""
        self._native.save(path)
        if Path(path).suffix.lower() not in (".png", ".jpg", ".jpeg", ".svg"):
            warnings.warn(f"{os.fspath(path)} does not end in .png, but it holds a PNG", stacklevel=2)

    def _repr_png_(self) -> bytes:
        return self._native.png()
