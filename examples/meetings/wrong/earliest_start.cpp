// Wrong: prefers the meeting that starts first to the one that ends first.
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
    int held = 0;
    int free_from = 0;
    for (const auto& [start, end] : meetings) {
        if (start >= free_from) {
            free_from = end;
            ++held;
        }
    }
    std::cout << held << '\n';
}
