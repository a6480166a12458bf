"""Places on the Earth."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import Kind, Level, first_true, share, words
from erviz.data.numbers import readings

KILOMETRES_A_DEGREE = 111.2


class Latitude(Kind):
    """A latitude and its longitude, which are read as one cell: "52.1 4.3"."""

    name = "latitude"
    headers = words("lat latitude breitengrad latitud")
    levels = (
        Level("the same", 0.55, close=True),
        Level("within 200 m", 0.20, close=True),
        Level("within 2 km", 0.10),
        Level("within 10 km", 0.10),
        Level("within 50 km", 0.05),
    )
    floor = 0.5
    describes = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: _degrees(cell) is not None, cells)

    def read(self, cells: Sequence[str]) -> list[str]:
        places = ([_degrees(part) for part in [*cell.split(), "0"][:2]] for cell in cells)
        return ["" if None in at or not any(at) else f"{at[0]:.5f} {at[1]:.5f}" for at in places]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        north, east = np.array([value.split() for value in values], float).T
        across = ((east[u] - east[v] + 180) % 360 - 180) * np.cos(
            np.radians(north[u] + north[v]) / 2
        )
        distance = KILOMETRES_A_DEGREE * np.hypot(north[u] - north[v], across)
        return first_true(distance <= most for most in (0.2, 2, 10, 50))


class Longitude(Latitude):
    """The other half."""

    name = "longitude"
    headers = words("lng lon long longitude langengrad longitud")


def _degrees(cell: str) -> float | None:
    return next((value for value in readings(cell).values() if abs(value) <= 360), None)
