"""Prints one input. It is started as: draw.py SEED COUNT."""

import random
import sys

draw = random.Random(int(sys.argv[1]))
count = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
print(count)
print(*(draw.randint(-(10**9), 10**9) for _ in range(count)))
