"""Draws a tour. It is started as the validator is, after it, also for a wrong tour.

Entrants see teamimage.svg wherever they may see the case. A judgeimage.svg would be
for the organizer alone.
"""

import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text().splitlines()[1:]
towns = {b"%d" % (i + 1): line.split() for i, line in enumerate(lines)}
words = sys.stdin.buffer.read().split()[: len(towns)]
points = " ".join(",".join(towns[word]) for word in words if word in towns)

shapes = [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 1040 1040">',
    '<rect x="-20" y="-20" width="1040" height="1040" fill="white"/>',
    f'<polygon points="{points}" fill="none" stroke="steelblue" stroke-width="4"/>',
    *(f'<circle cx="{x}" cy="{y}" r="7"/>' for x, y in towns.values()),
    "</svg>",
]
Path(sys.argv[3], "teamimage.svg").write_text("\n".join(shapes))
