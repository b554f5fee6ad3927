// Called as `checker input output answer`; exit code 0 accepts and 1 rejects.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

// What is wrong with the output; empty if nothing is.
static std::string complaint(std::istream& input, std::istream& output, std::istream& answer) {
    int n = 0;
    int target = 0;
    input >> n >> target;
    std::vector<int> a(n + 1);
    for (int i = 1; i <= n; ++i) {
        input >> a[i];
    }
    int first = 0;
    int second = 0;
    std::string extra;
    if (!(output >> first) || (first != -1 && !(output >> second)) || output >> extra) {
        return "expected two positions, or -1";
    }
    if (first == -1) {
        return answer >> first && first == -1 ? "" : "there is such a pair";
    }
    if (first == second || first < 1 || first > n || second < 1 || second > n) {
        return "the positions must differ, and lie between 1 and n";
    }
    return a[first] + a[second] == target ? "" : "their sum is not x";
}

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, argv + argc);
    std::ifstream input(arguments.at(1));
    std::ifstream output(arguments.at(2));
    std::ifstream answer(arguments.at(3));
    const std::string message = complaint(input, output, answer);
    std::cerr << message;
    return message.empty() ? 0 : 1;
}
