# Print the number of edges on the longest path of a tree.
n              | 1 <= n <= 2000
n-1 lines: a b | tree (a, b) on 1..n
