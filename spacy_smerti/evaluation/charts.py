"""A bar chart with intervals, as SVG."""

import math
from collections.abc import Mapping, Sequence

from .markup import safe

# Okabe and Ito's colours, which stay apart for colour-blind readers, and two more.
COLOURS = ("#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#e0d030", "#888888", "#7a4fb5", "#8a5a2b")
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
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{safe(title)}">{"".join(shapes)}</svg>'


def colours_for(systems: Sequence[str]) -> dict[str, str]:
    return {system: COLOURS[place % len(COLOURS)] for place, system in enumerate(systems)}
