// `client ROWS WAY` times one of the ways in `lazy.rs`.
#include <algorithm>
#include <ctime>
#include <iostream>
#include <string>

#include HEADER

[[gnu::noinline]] long walk(const Walks& walks, int way, int rows) {
  long sum = 0;
  switch (way) {
    case 0: for (int least = 0; least < rows; least++) sum += *walks.ordered(least).begin(); break;
    case 1: walks.ordered(0, [&](int value) { sum += value; }); break;
    case 2: for (int value : walks.ordered(0)) sum += value; break;
    case 3: walks.grouped(0, [&](int value) { sum += value; }); break;
    case 4: for (int value : walks.grouped(0)) sum += value; break;
  }
  return sum;
}

int main(int, char** arguments) {
  const int rows = std::stoi(arguments[1]), way = std::stoi(arguments[2]);
  Walks walks;
  for (long row = 0; row < rows; row++) walks.add(0, static_cast<int>(row * 7919 % rows));
  long digest = 0;
  double best = 1e18;
  for (int round = 0; round < 20; round++) {
    const std::clock_t start = std::clock();
    digest += walk(walks, way, rows);
    asm volatile("" ::: "memory");
    best = std::min(best, 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::cout << "{\"digest\": " << digest << ", \"ns\": " << best / rows << "}\n";
}
