// Prints a tiny random input for the shell loop and the peer tools. The first argument, if any, is
// the seed. With FIREBALL defined the input is for Fireball, and otherwise for Fishing King.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

#ifdef FIREBALL
constexpr bool kFireball = true;
#else
constexpr bool kFireball = false;
#endif
constexpr int kSpread = 6;
constexpr int kLargestValue = 1000;
constexpr int kLastFireballDirection = 7;

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, std::next(argv, argc));
    std::mt19937 random(arguments.size() > 1 ? std::stoul(arguments[1]) : std::random_device{}());
    const auto pick = [&](int low, int high) {
        return std::uniform_int_distribution<>(low, high)(random);
    };

    const int rows = kFireball ? pick(4, 4 + kSpread) : pick(2, 2 + kSpread);
    const int columns = kFireball ? rows : pick(2, 2 + kSpread);
    const int area = rows * columns;
    const int count = pick(0, std::min(kSpread, area));
    if (kFireball) {
        std::cout << rows << ' ' << count << ' ' << pick(1, 1 + kSpread) << '\n';
    } else {
        std::cout << rows << ' ' << columns << ' ' << count << '\n';
    }

    std::vector<int> cells(area);
    std::iota(cells.begin(), cells.end(), 0);
    std::shuffle(cells.begin(), cells.end(), random);
    for (int i = 0; i < count; ++i) {
        std::cout << (cells[i] / columns) + 1 << ' ' << (cells[i] % columns) + 1 << ' ';
        if (kFireball) {
            std::cout << pick(1, kLargestValue) << ' ' << pick(1, kLargestValue) << ' '
                      << pick(0, kLastFireballDirection) << '\n';
        } else {
            std::cout << pick(0, kLargestValue) << ' ' << pick(1, 4) << ' ' << i + 1 << '\n';
        }
    }
}
