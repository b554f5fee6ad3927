// Fireball with a list of balls and a board of lists.
#include <array>
#include <iostream>
#include <vector>

namespace {

struct Ball {
    int row = 0;
    int column = 0;
    int mass = 0;
    int speed = 0;
    int direction = 0;
};

constexpr int kDirections = 8;
constexpr int kMassDivisor = 5;
constexpr std::array<int, kDirections> kDown = {-1, -1, 0, 1, 1, 1, 0, -1};
constexpr std::array<int, kDirections> kRight = {0, 1, 1, 1, 0, -1, -1, -1};

void split(const std::vector<Ball>& met, std::vector<Ball>& balls) {
    const int count = static_cast<int>(met.size());
    int mass = 0;
    int speed = 0;
    int odd = 0;
    for (const Ball& ball : met) {
        mass += ball.mass;
        speed += ball.speed;
        odd += ball.direction % 2;
    }
    if (mass < kMassDivisor) {
        return;
    }
    const int first = odd == 0 || odd == count ? 0 : 1;
    for (int direction = first; direction < kDirections; direction += 2) {
        balls.push_back({met[0].row, met[0].column, mass / kMassDivisor, speed / count, direction});
    }
}

}  // namespace

int main() {
    int side = 0;
    int count = 0;
    int rounds = 0;
    std::cin >> side >> count >> rounds;
    std::vector<Ball> balls(count);
    for (Ball& ball : balls) {
        std::cin >> ball.row >> ball.column >> ball.mass >> ball.speed >> ball.direction;
        --ball.row;
        --ball.column;
    }

    const int cells = side * side;
    std::vector<std::vector<Ball>> board(cells);
    for (int round = 0; round < rounds; ++round) {
        for (Ball ball : balls) {
            const int shift = ball.speed % side;
            ball.row = (ball.row + side + (kDown.at(ball.direction) * shift)) % side;
            ball.column = (ball.column + side + (kRight.at(ball.direction) * shift)) % side;
            board[(ball.row * side) + ball.column].push_back(ball);
        }
        balls.clear();
        for (auto& met : board) {
            if (met.size() == 1) {
                balls.push_back(met[0]);
            } else if (met.size() > 1) {
                split(met, balls);
            }
            met.clear();
        }
    }

    int total = 0;
    for (const Ball& ball : balls) {
        total += ball.mass;
    }
    std::cout << total << '\n';
}
