"""Called as `checker input output answer`; exit code 0 accepts and 1 rejects."""

import sys
from pathlib import Path


def complaint(problem: list[str], output: list[str], answer: list[str]) -> str | None:
    """Say what is wrong with the output, if anything."""
    n, target, *numbers = map(int, problem)
    if output == ["-1"]:
        return None if answer == ["-1"] else "there is such a pair"
    try:
        first, second = map(int, output)
    except ValueError:
        return "expected two positions, or -1"
    if first == second or not (1 <= first <= n and 1 <= second <= n):
        return f"the positions must differ, and lie between 1 and {n}"
    total = numbers[first - 1] + numbers[second - 1]
    return None if total == target else f"their sum is {total}, not {target}"


words = [Path(name).read_text("utf-8", "replace").split() for name in sys.argv[1:4]]
# A message goes to standard error and gives exit code 1; None gives 0.
sys.exit(complaint(*words))
