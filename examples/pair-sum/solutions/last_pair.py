"""Prints another pair than the reference does, which only a checker can accept."""

target: int = int(input().split()[1])
seen: dict[int, int] = {}
answer: str = "-1"
for position, value in enumerate(map(int, input().split()), start=1):
    if target - value in seen:
        answer = f"{position} {seen[target - value]}"
    seen[value] = position
print(answer)
