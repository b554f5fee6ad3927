// For each meeting, tries every earlier one as the one before it.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>

int main() {
    int n = 0;
    std::cin >> n;
    std::vector<std::pair<int, int>> meetings(n);
    for (auto& [start, end] : meetings) {
        std::cin >> start >> end;
    }
    std::sort(meetings.begin(), meetings.end());
    std::vector<int> ending_with(n, 1);
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < i; ++j) {
            if (meetings[j].second <= meetings[i].first) {
                ending_with[i] = std::max(ending_with[i], ending_with[j] + 1);
            }
        }
    }
    std::cout << *std::max_element(ending_with.begin(), ending_with.end()) << '\n';
}
