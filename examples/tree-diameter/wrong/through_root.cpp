// Wrong: assumes that the longest path passes through vertex 1.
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
    std::vector<int> branches = {0, 0};
    for (const int child : tree[1]) {
        branches.push_back(depth(tree, child, 1) + 1);
    }
    std::sort(branches.rbegin(), branches.rend());
    std::cout << branches[0] + branches[1] << '\n';
}
