// Starts from every vertex in turn.
#include <algorithm>
#include <iostream>
#include <vector>

using Tree = std::vector<std::vector<int>>;

// The most edges on a path that leaves `vertex` and avoids `parent`.
static int depth(const Tree& tree, int vertex, int parent) {
    int deepest = 0;
    for (const int next : tree[vertex]) {
        if (next != parent) {
            deepest = std::max(deepest, depth(tree, next, vertex) + 1);
        }
    }
    return deepest;
}

int main() {
    int n = 0;
    std::cin >> n;
    Tree tree(n + 1);
    for (int edge = 1; edge < n; ++edge) {
        int a = 0;
        int b = 0;
        std::cin >> a >> b;
        tree[a].push_back(b);
        tree[b].push_back(a);
    }
    int longest = 0;
    for (int start = 1; start <= n; ++start) {
        longest = std::max(longest, depth(tree, start, 0));
    }
    std::cout << longest << '\n';
}
