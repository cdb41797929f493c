"""Prints one input. It is started as: towns.py SEED COUNT."""

import random
import sys

draw = random.Random(int(sys.argv[1]))
count = int(sys.argv[2]) if len(sys.argv) > 2 else 100
print(count)
for _ in range(count):
    print(draw.randint(0, 1000), draw.randint(0, 1000))
