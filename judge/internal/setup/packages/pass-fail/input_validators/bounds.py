"""`podium doctor` gives each input to this, which ends with 42 if it is valid."""

import sys

count = int(input())
values = [int(word) for word in input().split()]
if not 1 <= count <= 100_000 or len(values) != count or sys.stdin.read():
    sys.exit("expected n up to 100000, and then one line of n numbers")
if any(abs(value) > 10**9 for value in values):
    sys.exit("a number is out of range")
sys.exit(42)
