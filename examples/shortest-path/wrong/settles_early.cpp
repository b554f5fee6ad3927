// Wrong: the first route found to a vertex is never improved.
#include <cstdint>
#include <functional>
#include <iostream>
#include <queue>
#include <utility>
#include <vector>

using Step = std::pair<std::int64_t, int>;

int main() {
    int n = 0;
    int m = 0;
    std::cin >> n >> m;
    std::vector<std::vector<Step>> graph(n + 1);
    for (int edge = 0; edge < m; ++edge) {
        int a = 0;
        int b = 0;
        std::int64_t weight = 0;
        std::cin >> a >> b >> weight;
        graph[a].emplace_back(weight, b);
        graph[b].emplace_back(weight, a);
    }
    std::vector<std::int64_t> distance(n + 1, -1);
    std::priority_queue<Step, std::vector<Step>, std::greater<>> queue;
    distance[1] = 0;
    queue.emplace(0, 1);
    while (!queue.empty()) {
        const auto [length, vertex] = queue.top();
        queue.pop();
        for (const auto& [weight, next] : graph[vertex]) {
            if (distance[next] < 0) {
                distance[next] = length + weight;
                queue.emplace(distance[next], next);
            }
        }
    }
    std::cout << distance[n] << '\n';
}
