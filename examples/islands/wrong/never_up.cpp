// Wrong: assumes that the rows above are done, and so splits an island shaped like a U.
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

using Grid = std::vector<std::string>;

// A step off the top or the left wraps round to a huge index, which the bounds catch.
static void sink(Grid& grid, std::size_t row, std::size_t column) {
    if (row >= grid.size() || column >= grid[row].size() || grid[row][column] != '#') {
        return;
    }
    grid[row][column] = '.';
    sink(grid, row + 1, column);
    sink(grid, row, column + 1);
    sink(grid, row, column - 1);
}

int main() {
    std::size_t height = 0;
    std::size_t width = 0;
    std::cin >> height >> width;
    Grid grid(height);
    for (std::string& row : grid) {
        std::cin >> row;
    }
    int islands = 0;
    for (std::size_t cell = 0; cell < height * width; ++cell) {
        islands += grid[cell / width][cell % width] == '#' ? 1 : 0;
        sink(grid, cell / width, cell % width);
    }
    std::cout << islands << '\n';
}
