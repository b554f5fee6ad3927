"""Fishing King, wrong on purpose: a round trip is taken to be twice the board's length."""

import sys

Cell = tuple[int, int]
Shark = tuple[int, int, int]  # size, speed, direction

STEP = {1: (-1, 0), 2: (1, 0), 3: (0, 1), 4: (0, -1)}
OPPOSITE = {1: 2, 2: 1, 3: 4, 4: 3}


def swim(cell: Cell, shark: Shark, rows: int, columns: int) -> tuple[Cell, Shark]:
    r, c = cell
    size, speed, direction = shark
    for _ in range(speed % (2 * (rows if direction in (1, 2) else columns))):
        dr, dc = STEP[direction]
        if not (1 <= r + dr <= rows and 1 <= c + dc <= columns):
            direction = OPPOSITE[direction]
            dr, dc = STEP[direction]
        r, c = r + dr, c + dc
    return (r, c), (size, speed, direction)


def main() -> None:
    rows, columns, count = map(int, sys.stdin.readline().split())
    sharks: dict[Cell, Shark] = {}
    for _ in range(count):
        r, c, speed, direction, size = map(int, sys.stdin.readline().split())
        sharks[r, c] = (size, speed, direction)

    caught = 0
    for angler in range(1, columns + 1):
        for r in range(1, rows + 1):
            if (r, angler) in sharks:
                caught += sharks.pop((r, angler))[0]
                break
        after: dict[Cell, Shark] = {}
        for cell, shark in sharks.items():
            end, moved = swim(cell, shark, rows, columns)
            after[end] = max(moved, after.get(end, moved))
        sharks = after
    print(caught)


main()
