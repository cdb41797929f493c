"""Scores a tour. It is started as: score.py INPUT_FILE ANSWER_FILE FEEDBACK_FOLDER/.

The entry's output is its standard input. It ends with 42 to accept and with 43 to
reject; anything else is a judge-error.
"""

import math
import sys
from pathlib import Path

feedback = Path(sys.argv[3])
lines = Path(sys.argv[1]).read_text().splitlines()[1:]
towns = [[int(word) for word in line.split()] for line in lines]

# Trust nothing that an entry prints: it may not even be text.
words = sys.stdin.buffer.read().split()
if sorted(words) != sorted(b"%d" % (i + 1) for i in range(len(towns))):
    reason = f"expected each number from 1 to {len(towns)} once"
    (feedback / "teammessage.txt").write_text(reason)
    sys.exit(43)

tour = [towns[int(word) - 1] for word in words]
length = round(sum(math.dist(tour[i - 1], town) for i, town in enumerate(tour)))
(feedback / "score.txt").write_text(str(length))
sys.exit(42)
