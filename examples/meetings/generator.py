"""Prints one input; the seed is the first argument."""

import random
import sys

random.seed(sys.argv[1])
n: int = random.randint(1, 60)
horizon: int = random.choice([10, 1000, 1_000_000])
print(n)
for _ in range(n):
    print(*sorted(random.sample(range(horizon + 1), 2)))
