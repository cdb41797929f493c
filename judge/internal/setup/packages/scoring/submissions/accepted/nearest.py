"""Always goes on to the nearest town that it has not visited."""

import math

towns = [[int(word) for word in input().split()] for _ in range(int(input()))]
tour, left = [0], set(range(1, len(towns)))
while left:
    tour.append(min(left, key=lambda i: math.dist(towns[tour[-1]], towns[i])))
    left.remove(tour[-1])
print(*(i + 1 for i in tour))
