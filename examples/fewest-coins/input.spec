# For each case, print the fewest coins that add up to x, or -1. A coin may be used many times.
t        | 1 <= t <= 20
t cases:
  n x    | 1 <= n <= 20; 1 <= x <= 1000
  c[n]   | 1 <= c <= 1000; distinct c
