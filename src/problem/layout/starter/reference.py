"""The answer that is trusted. It may be slow, so keep it obviously right."""

from itertools import accumulate

n: int = int(input())
a: list[int] = [int(word) for word in input().split()]
print(max(max(accumulate(a[start:])) for start in range(n)))
