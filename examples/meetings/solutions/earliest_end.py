"""Always takes the meeting that ends first."""

meetings: list[list[int]] = [
    [int(word) for word in input().split()] for _ in range(int(input()))
]
held = free_from = 0
for start, end in sorted(meetings, key=lambda meeting: meeting[1]):
    if start >= free_from:
        held, free_from = held + 1, end
print(held)
