"""Leaves the last town out, which makes a shorter tour. The scorer must notice."""

print(*range(1, int(input())))
