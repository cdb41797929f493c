"""Adds as a 32-bit integer does. Some case must catch it."""

input()
total = sum(int(word) for word in input().split())
print((total + 2**31) % 2**32 - 2**31)
