"""Holds the totals that k coins can reach as the bits of one integer."""


def fewest(coins: list[int], amount: int) -> int:
    """Return the fewest coins that make the amount, or -1."""
    # Bit i is set if i is still to be paid.
    owed = 1 << amount
    used = 0
    while owed and not owed & 1:
        before, owed = owed, 0
        for coin in coins:
            owed |= before >> coin
        used += 1
    return used if owed else -1


for _ in range(int(input())):
    x = int(input().split()[1])
    print(fewest([int(word) for word in input().split()], x))
