// Wrong: always takes the largest coin that fits.
#include <algorithm>
#include <iostream>
#include <vector>

static int fewest(std::vector<int> coins, int amount) {
    std::sort(coins.rbegin(), coins.rend());
    int used = 0;
    for (const int coin : coins) {
        used += amount / coin;
        amount %= coin;
    }
    return amount == 0 ? used : -1;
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
