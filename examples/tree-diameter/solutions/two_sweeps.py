"""The vertex farthest from any start is one end of a longest path."""

n: int = int(input())
tree: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b = map(int, input().split())
    tree[a].append(b)
    tree[b].append(a)


def farthest(start: int) -> tuple[int, int]:
    """Return a vertex that is farthest from start, and its distance."""
    queue = [(start, 0, 0)]
    for vertex, parent, distance in queue:
        children = (child for child in tree[vertex] if child != parent)
        queue.extend((child, vertex, distance + 1) for child in children)
    return queue[-1][0], queue[-1][2]


print(farthest(farthest(1)[0])[1])
