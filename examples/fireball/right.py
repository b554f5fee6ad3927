"""Fireball with a dictionary from cell to the balls in it."""

import sys

Cell = tuple[int, int]
Ball = tuple[int, int, int]  # mass, speed, direction

STEP = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def split(met: list[Ball]) -> list[Ball]:
    mass = sum(ball[0] for ball in met) // 5
    speed = sum(ball[1] for ball in met) // len(met)
    straight = len({ball[2] % 2 for ball in met}) == 1
    directions = (0, 2, 4, 6) if straight else (1, 3, 5, 7)
    return [(mass, speed, direction) for direction in directions] if mass else []


def main() -> None:
    side, count, rounds = map(int, sys.stdin.readline().split())
    board: dict[Cell, list[Ball]] = {}
    for _ in range(count):
        r, c, mass, speed, direction = map(int, sys.stdin.readline().split())
        board[r - 1, c - 1] = [(mass, speed, direction)]

    for _ in range(rounds):
        landed: dict[Cell, list[Ball]] = {}
        for (r, c), balls in board.items():
            for ball in balls:
                dr, dc = STEP[ball[2]]
                cell = ((r + dr * ball[1]) % side, (c + dc * ball[1]) % side)
                landed.setdefault(cell, []).append(ball)
        board = {c: split(met) if len(met) > 1 else met for c, met in landed.items()}
    print(sum(ball[0] for balls in board.values() for ball in balls))


main()
