"""This entry visits the towns as they are listed. Debug prints go to standard error."""

towns = [[int(word) for word in input().split()] for _ in range(int(input()))]
print(*range(1, len(towns) + 1))
