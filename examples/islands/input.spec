# Print the number of islands: groups of # cells that are joined by their sides.
h w          | 1 <= h, w <= 50
h lines: row | row ~ "[.#]{w}"
