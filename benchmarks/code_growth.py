"""Draws how the cost of a cold index grows with the tree, as SVG."""

from dataclasses import dataclass

PANEL = 250
MARGIN = 45
HEIGHT = 180


@dataclass(frozen=True)
class Point:
    name: str
    source: float  # megabytes, like `memory` and `index`
    seconds: float
    memory: float
    index: float


def panel(left: int, title: str, points: list[tuple[float, float]]) -> str:
    width = PANEL - MARGIN
    most_x, most_y = max(x for x, _ in points), max(y for _, y in points)
    places = [(width * x / most_x, HEIGHT * (1 - y / most_y)) for x, y in points]
    parts = [
        f'<g transform="translate({left},40)"><text y="-20" font-weight="bold">{title}</text>',
        f'<path d="M0,0V{HEIGHT}H{width}" fill="none" stroke="#888"/>',
        f'<text x="{width / 2}" y="{HEIGHT + 34}" text-anchor="middle">MB of source</text>',
        f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in places)}" fill="none" stroke="#2563eb"/>',
    ]
    for (x, y), (source, value) in zip(places, points, strict=True):
        anchor = "end" if source == points[0][0] else "middle"
        parts += [
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="#2563eb"/>',
            f'<text x="{x - 5:.0f}" y="{y - 4:.0f}" text-anchor="end">{value:.{int(value < 10)}f}</text>',
            f'<text x="{x:.0f}" y="{HEIGHT + 16}" text-anchor="{anchor}">{source:.0f}</text>',
        ]
    return "\n".join([*parts, "</g>"])


def draw(points: list[Point]) -> str:
    series = {
        "Seconds": [(point.source, point.seconds) for point in points],
        "Peak memory, MB": [(point.source, point.memory) for point in points],
        "Index, MB": [(point.source, point.index) for point in points],
    }
    panels = [panel(MARGIN + PANEL * i, title, values) for i, (title, values) in enumerate(series.items())]
    size = f'width="{3 * PANEL + MARGIN}" height="{HEIGHT + 90}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *panels, "</svg>\n"])
