// Wrong: updates the tree but not the array, so the second change of one entry goes astray.
#include <cstdint>
#include <iostream>
#include <vector>

int main() {
    int n = 0;
    int queries = 0;
    std::cin >> n >> queries;
    std::vector<std::int64_t> a(n + 1);
    std::vector<std::int64_t> tree(n + 1);
    const auto add = [&](int i, std::int64_t amount) {
        for (; i <= n; i += i & -i) {
            tree[i] += amount;
        }
    };
    const auto sum_up_to = [&](int i) {
        std::int64_t sum = 0;
        for (; i > 0; i -= i & -i) {
            sum += tree[i];
        }
        return sum;
    };
    for (int i = 1; i <= n; ++i) {
        std::cin >> a[i];
        add(i, a[i]);
    }
    while (queries-- > 0) {
        int kind = 0;
        int first = 0;
        int second = 0;
        std::cin >> kind >> first >> second;
        if (kind == 1) {
            add(first, second - a[first]);
        } else {
            std::cout << sum_up_to(second) - sum_up_to(first - 1) << '\n';
        }
    }
}
