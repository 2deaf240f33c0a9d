"""The report's charts, as SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from .markup import safe

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 560, 250, 34, 8, 26
_MAX_BAR = 26

Estimate = Mapping[str, float]


def bar_chart(
    title: str, groups: Mapping[str, Mapping[str, Estimate]], colours: Mapping[str, str], in_percent: bool
) -> str:
    """A group of bars for each label, with a bar for each system. The axis starts at 0."""
    highest = max(estimate["high"] for group in groups.values() for estimate in group.values())
    unit, tick_format, mean_format = (100, ".0f", ".1f") if in_percent else (1, ".1f", ".3f")
    step = unit * (0.2 if highest > 0.7 * unit else 0.1)
    ticks = [step * i for i in range(max(1, math.ceil(round(highest / step, 6))) + 1)]

    def y(value: float) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (1 - max(0.0, value) / ticks[-1]), 1)

    shapes = [
        f'<path class="grid" d="M{_LEFT} {y(tick)}H{_WIDTH}"/>'
        f'<text x="{_LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:{tick_format}}</text>'
        for tick in ticks
    ]
    room = (_WIDTH - _LEFT) / len(groups)
    for place, (label, group) in enumerate(groups.items()):
        middle, width = _LEFT + room * (place + 0.5), min(_MAX_BAR, 0.82 * room / len(group))
        shapes.append(f'<text x="{middle:.1f}" y="{_HEIGHT - 8}" text-anchor="middle">{safe(label)}</text>')
        for rank, (system, estimate) in enumerate(group.items()):
            left, top = middle + width * (rank - len(group) / 2), y(estimate["mean"])
            shapes.append(
                f'<rect x="{left:.1f}" y="{top}" width="{0.9 * width:.1f}" height="{y(0) - top:.1f}" '
                f'fill="{colours[system]}"><title>{safe(system)}: {estimate["mean"]:{mean_format}}</title></rect>'
                f'<path class="interval" d="M{left + 0.45 * width:.1f} {y(estimate["low"])}V{y(estimate["high"])}"/>'
            )
    return _svg(title, shapes)


def trade_off_chart(
    curves: Mapping[str, Sequence[Mapping[str, Any]]], colours: Mapping[str, str], marked: float
) -> str:
    """A line for each system through its thresholds. The `marked` one has the large dot."""
    left, right, bottom = _LEFT + 20, _WIDTH - 14, _HEIGHT - _BOTTOM - 14

    def place(kept: float, share_right: float) -> tuple[float, float]:
        return round(left + (right - left) * kept, 1), round(bottom - (bottom - _TOP) * share_right, 1)

    shapes = [
        f'<text x="{(left + right) / 2}" y="{_HEIGHT - 3}" text-anchor="middle">'
        f"Share kept (large dot: a score of at least {marked})</text>"
        f'<text transform="translate(12 {bottom / 2}) rotate(-90)" text-anchor="middle">Share right</text>'
    ]
    for tick in (fifths / 5 for fifths in range(6)):
        x, y = place(tick, tick)
        shapes.append(
            f'<path class="grid" d="M{left} {y}H{right}M{x} {_TOP}V{bottom}"/>'
            f'<text x="{left - 6}" y="{y + 4}" text-anchor="end">{tick:.1f}</text>'
            f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{tick:.1f}</text>'
        )
    for system, points in curves.items():
        dots = [(point, *place(point["kept"], point["right"])) for point in points if point["kept"]]
        line = " ".join(f"{x},{y}" for _, x, y in dots)
        shapes.append(f'<polyline points="{line}" fill="none" stroke="{colours[system]}" stroke-width="2"/>')
        shapes += [
            f'<circle cx="{x}" cy="{y}" r="{6 if point["threshold"] == marked else 3}" fill="{colours[system]}">'
            f"<title>{safe(system)}, from {point['threshold']}: {point['kept']:.2f} kept, {point['right']:.2f} right"
            "</title></circle>"
            for point, x, y in dots
        ]
    return _svg("Share kept against share right", shapes)


def _svg(title: str, shapes: Sequence[str]) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{safe(title)}">{"".join(shapes)}</svg>'
