// Wrong: takes the first number, then every one that beats the last taken.
#include <cstddef>
#include <iostream>
#include <vector>

int main() {
    std::size_t n = 0;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) {
        std::cin >> value;
    }
    int length = 0;
    int last = 0;
    for (const int value : a) {
        if (value > last) {
            last = value;
            ++length;
        }
    }
    std::cout << length << '\n';
}
