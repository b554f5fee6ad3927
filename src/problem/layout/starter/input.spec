# Replace this problem with yours: the largest sum of one or more neighbouring numbers.
# Left of | is what a line looks like; right of it is what the statement promises.
n    | 1 <= n <= 1000
a[n] | -1000 <= a <= 1000
