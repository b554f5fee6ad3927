// Tries every pair.
#include <iostream>
#include <vector>

int main() {
    int n = 0;
    int target = 0;
    std::cin >> n >> target;
    std::vector<int> a(n + 1);
    for (int i = 1; i <= n; ++i) {
        std::cin >> a[i];
    }
    for (int i = 1; i <= n; ++i) {
        for (int j = i + 1; j <= n; ++j) {
            if (a[i] + a[j] == target) {
                std::cout << i << ' ' << j << '\n';
                return 0;
            }
        }
    }
    std::cout << "-1\n";
}
