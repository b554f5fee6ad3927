"""Programs in solutions/ must pass."""

input()
a: list[int] = [int(word) for word in input().split()]
best = ending_here = a[0]
for value in a[1:]:
    ending_here = max(ending_here + value, value)
    best = max(best, ending_here)
print(best)
