# Print the length of the shortest path from vertex 1 to vertex n. Edges run both ways.
n m            | 2 <= n <= 1000; n-1 <= m <= 5000
m lines: a b w | connected simple graph (a, b) on 1..n; 1 <= w <= 1e9
