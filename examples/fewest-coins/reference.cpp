// Solves every smaller amount first.
#include <algorithm>
#include <iostream>
#include <vector>

static int fewest(const std::vector<int>& coins, int amount) {
    std::vector<int> best(amount + 1, amount + 1);
    best[0] = 0;
    for (const int coin : coins) {
        for (int total = coin; total <= amount; ++total) {
            best[total] = std::min(best[total], best[total - coin] + 1);
        }
    }
    return best[amount] > amount ? -1 : best[amount];
}

int main() {
    int cases = 0;
    std::cin >> cases;
    while (cases-- > 0) {
        int n = 0;
        int amount = 0;
        std::cin >> n >> amount;
        std::vector<int> coins(n);
        for (int& coin : coins) {
            std::cin >> coin;
        }
        std::cout << fewest(coins, amount) << '\n';
    }
}
