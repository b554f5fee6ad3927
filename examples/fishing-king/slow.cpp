// Fishing King, too slow on purpose: every step is taken, whole round trips included.
#include <iostream>
#include <vector>

namespace {

struct Shark {
    int speed = 0;
    int direction = 0;
    int size = 0;  // 0 marks an empty cell
};

using Board = std::vector<std::vector<Shark>>;

constexpr int kUp = 1;
constexpr int kDown = 2;
constexpr int kRight = 3;
constexpr int kLeft = 4;

// Returns the new position on an axis of `length` cells, and turns the shark as needed.
int swim(Shark& shark, int position, int length) {
    const bool vertical = shark.direction <= kDown;
    int step = shark.direction == kUp || shark.direction == kLeft ? -1 : 1;
    for (int left = shark.speed; left > 0; --left) {
        if (position + step < 0 || position + step >= length) {
            step = -step;
        }
        position += step;
    }
    if (vertical) {
        shark.direction = step < 0 ? kUp : kDown;
    } else {
        shark.direction = step < 0 ? kLeft : kRight;
    }
    return position;
}

void move_all(Board& board, int rows, int columns) {
    Board after(rows, std::vector<Shark>(columns));
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < columns; ++c) {
            Shark shark = board[r][c];
            if (shark.size == 0) {
                continue;
            }
            Shark& place = shark.direction <= kDown ? after[swim(shark, r, rows)][c]
                                                    : after[r][swim(shark, c, columns)];
            if (place.size < shark.size) {
                place = shark;
            }
        }
    }
    board.swap(after);
}

}  // namespace

int main() {
    int rows = 0;
    int columns = 0;
    int count = 0;
    std::cin >> rows >> columns >> count;
    Board board(rows, std::vector<Shark>(columns));
    for (int i = 0; i < count; ++i) {
        int r = 0;
        int c = 0;
        Shark shark;
        std::cin >> r >> c >> shark.speed >> shark.direction >> shark.size;
        board[r - 1][c - 1] = shark;
    }

    int caught = 0;
    for (int angler = 0; angler < columns; ++angler) {
        for (auto& row : board) {
            if (row[angler].size > 0) {
                caught += row[angler].size;
                row[angler] = Shark{};
                break;
            }
        }
        move_all(board, rows, columns);
    }
    std::cout << caught << '\n';
}
