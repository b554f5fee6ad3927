// For each number, tries every earlier one as its predecessor.
#include <algorithm>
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
    std::vector<int> ending_at(n, 1);
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (a[j] < a[i]) {
                ending_at[i] = std::max(ending_at[i], ending_at[j] + 1);
            }
        }
    }
    std::cout << *std::max_element(ending_at.begin(), ending_at.end()) << '\n';
}
