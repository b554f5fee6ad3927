// Relaxes every edge n times.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <vector>

struct Edge {
    int from = 0;
    int to = 0;
    std::int64_t weight = 0;
};

int main() {
    int n = 0;
    int m = 0;
    std::cin >> n >> m;
    std::vector<Edge> edges(m);
    for (Edge& edge : edges) {
        std::cin >> edge.from >> edge.to >> edge.weight;
    }
    std::vector<std::int64_t> distance(n + 1, std::numeric_limits<std::int64_t>::max() / 2);
    distance[1] = 0;
    for (int round = 0; round < n; ++round) {
        for (const auto& [from, to, weight] : edges) {
            distance[to] = std::min(distance[to], distance[from] + weight);
            distance[from] = std::min(distance[from], distance[to] + weight);
        }
    }
    std::cout << distance[n] << '\n';
}
