# `1 i x` sets a[i] to x. `2 l r` asks for the sum of a[l] to a[r]; print each sum on its own line.
n q       | 1 <= n, q <= 5000
a[n]      | 1 <= a <= 1e9
q lines:
  one of:
    1 i x | 1 <= i <= n; 1 <= x <= 1e9
    2 l r | 1 <= l <= r <= n
