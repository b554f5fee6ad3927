"""Joins each land cell to the land above it and to its left."""

height, width = map(int, input().split())
leader: dict[int, int] = {}


def find(cell: int) -> int:
    """Return the cell that stands for this one's island."""
    while leader[cell] != cell:
        leader[cell] = leader[leader[cell]]
        cell = leader[cell]
    return cell


# One spare column keeps the end of a row from touching the start of the next.
stride: int = width + 1
for row in range(height):
    for here, mark in enumerate(input(), start=row * stride):
        if mark == "#":
            leader[here] = here
            for neighbour in (here - 1, here - stride):
                if neighbour in leader:
                    leader[find(neighbour)] = here
print(sum(cell == head for cell, head in leader.items()))
