"""Films of your own flights."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from perilune import _native
from perilune._convert import StrPath, check_least
from perilune.objects import Flight, native_flights
from perilune.pictures import look

Flights = Iterable[Flight | StrPath]


def film(
    generations: Iterable[Flights] | Mapping[Any, Flights],
    path: StrPath,
    *,
    size: tuple[int, int] | None = None,
    seconds: float | None = None,
    fps: int | None = None,
    **choices: Any,
) -> None:
    """Shows lists of flights one after another, as the generations of a run's film. The best of each is white.

    The keys of a dictionary are the captions, and a number stands for that generation. ``path`` ends in .mp4 or
    .webm, which need ffmpeg, in .gif, or in a slash for a folder of frames. Each list takes 5 s, unless the whole is
    to last ``seconds``. The other choices are those of ``ghosts``, but for ``time``.
    """
    if "time" in choices:
        raise TypeError("a film shows every moment, so it takes no `time`")
    check_least(1, fps=fps)
    if isinstance(generations, Mapping):
        captions = [key if isinstance(key, str) else f"Generation {key}" for key in generations]
        lists = list(generations.values())
    else:
        lists = list(generations)
        captions = [f"Part {place + 1} of {len(lists)}" for place in range(len(lists))]
    if not all(isinstance(flights, Iterable) and not isinstance(flights, str) for flights in lists):
        raise TypeError("a film takes lists of flights: for one list, give [flights]")
    parts = list(zip(captions, map(native_flights, lists), strict=True))
    _native.film(parts, path, look(size or _native.usual_film_size(path), **choices), seconds, fps)
    # A Path drops the slash that asks for a folder.
    if Path(path).is_file() and Path(path).suffix.lower() not in (".gif", ".mp4", ".webm"):
        warnings.warn(
            f"{os.fspath(path)} does not end in .gif, but it holds a GIF: for frames, give a string that ends in /",
            stacklevel=2,
        )
