// Adds up each range anew.
#include <cstdint>
#include <iostream>
#include <vector>

int main() {
    int n = 0;
    int queries = 0;
    std::cin >> n >> queries;
    std::vector<std::int64_t> a(n + 1);
    for (int i = 1; i <= n; ++i) {
        std::cin >> a[i];
    }
    while (queries-- > 0) {
        int kind = 0;
        int first = 0;
        int second = 0;
        std::cin >> kind >> first >> second;
        if (kind == 1) {
            a[first] = second;
            continue;
        }
        std::int64_t sum = 0;
        for (int i = first; i <= second; ++i) {
            sum += a[i];
        }
        std::cout << sum << '\n';
    }
}
