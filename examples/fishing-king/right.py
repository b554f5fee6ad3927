"""Fishing King with a dictionary of sharks. A move is one addition on the unfolded cycle."""

import sys

Cell = tuple[int, int]
Shark = tuple[int, int, int]  # size, speed, direction

UP, DOWN, RIGHT, LEFT = 1, 2, 3, 4


def swim(position: int, forward: bool, speed: int, length: int) -> tuple[int, bool]:
    cycle = 2 * (length - 1)
    phase = ((position if forward else cycle - position) + speed) % cycle
    return (phase, True) if phase < length - 1 else (cycle - phase, False)


def main() -> None:
    rows, columns, count = map(int, sys.stdin.readline().split())
    sharks: dict[Cell, Shark] = {}
    for _ in range(count):
        r, c, speed, direction, size = map(int, sys.stdin.readline().split())
        sharks[r - 1, c - 1] = (size, speed, direction)

    caught = 0
    for angler in range(columns):
        for r in range(rows):
            if (r, angler) in sharks:
                caught += sharks.pop((r, angler))[0]
                break
        after: dict[Cell, Shark] = {}
        for (r, c), (size, speed, direction) in sharks.items():
            if direction <= DOWN:
                row, forward = swim(r, direction == DOWN, speed, rows)
                cell, heading = (row, c), DOWN if forward else UP
            else:
                column, forward = swim(c, direction == RIGHT, speed, columns)
                cell, heading = (r, column), RIGHT if forward else LEFT
            if cell not in after or after[cell][0] < size:
                after[cell] = (size, speed, heading)
        sharks = after
    print(caught)


main()
