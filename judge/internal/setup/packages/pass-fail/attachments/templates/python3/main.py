"""This entry adds the numbers. Debug prints belong on standard error."""

input()
print(sum(int(word) for word in input().split()))
