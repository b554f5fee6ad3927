# Print the length of the longest strictly increasing subsequence.
n    | 1 <= n <= 5000
a[n] | 1 <= a <= 1e9
