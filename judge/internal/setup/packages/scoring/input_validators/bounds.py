"""`podium doctor` gives each input to this, which ends with 42 if it is valid."""

import sys

count = int(input())
towns = [[int(word) for word in line.split()] for line in sys.stdin]
if not 3 <= count <= 1000 or len(towns) != count:
    sys.exit("expected n from 3 to 1000, and then n towns")
if any(len(town) != 2 or min(town) < 0 or max(town) > 1000 for town in towns):
    sys.exit("a town has an x and a y from 0 to 1000")
sys.exit(42)
