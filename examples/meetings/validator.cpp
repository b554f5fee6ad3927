// Exit code 0 accepts the input: n from 1 to 1000, then n lines with 0 <= start < end <= 1000000.
#include <iostream>

constexpr int kMostMeetings = 1000;
constexpr int kLatest = 1000000;

// Reads a number within bounds, and the character that must follow it.
static bool read(int& value, int low, int high, char after) {
    return std::cin >> value && low <= value && value <= high && std::cin.get() == after;
}

int main() {
    std::cin >> std::noskipws;
    int n = 0;
    bool valid = read(n, 1, kMostMeetings, '\n');
    for (int i = 0; valid && i < n; ++i) {
        int start = 0;
        int end = 0;
        valid = read(start, 0, kLatest, ' ') && read(end, start + 1, kLatest, '\n');
    }
    std::cin.peek();
    return valid && std::cin.eof() ? 0 : 1;
}
