# Print any two different positions whose numbers add up to x, or -1 if there are none.
n x  | 2 <= n <= 2000; 2 <= x <= 2e9
a[n] | 1 <= a <= 1e9
