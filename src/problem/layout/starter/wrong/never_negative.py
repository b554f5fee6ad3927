"""Programs in wrong/ must be caught. This one may choose no numbers at all."""

input()
a: list[int] = [int(word) for word in input().split()]
best = ending_here = 0
for value in a:
    ending_here = max(ending_here + value, 0)
    best = max(best, ending_here)
print(best)
