"""The solution. Its output is also the answer to each generated case."""

input()
print(sum(int(word) for word in input().split()))
