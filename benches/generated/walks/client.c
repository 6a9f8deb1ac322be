// `client ROWS WAY` times one of the ways in `lazy.rs`.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "Walks.h"

static long sum;

static void take(void* context, int32_t value) { sum += value; }

#define WALK(query, argument, more)                                         \
  do {                                                                      \
    __auto_type cursor = Walks_##query##_begin(walks, argument);            \
    int32_t value;                                                          \
    while (Walks_##query##_next(cursor, &value) && (sum += value, more)) {} \
    Walks_##query##_end(cursor);                                            \
  } while (0)

static void walk(Walks* walks, int way, int rows) {
  switch (way) {
    case 0: for (int least = 0; least < rows; least++) WALK(ordered, least, 0); break;
    case 1: Walks_ordered(walks, 0, take, NULL); break;
    case 2: WALK(ordered, 0, 1); break;
    case 3: Walks_grouped(walks, 0, take, NULL); break;
    case 4: WALK(grouped, 0, 1); break;
  }
}

int main(int count, char** arguments) {
  const int rows = atoi(arguments[1]), way = atoi(arguments[2]);
  Walks* walks = Walks_new();
  for (long row = 0; row < rows; row++) Walks_add(walks, 0, row * 7919 % rows);
  double best = 1e18;
  for (int round = 0; round < 20; round++) {
    const clock_t start = clock();
    walk(walks, way, rows);
    const double ns = 1e9 * (clock() - start) / CLOCKS_PER_SEC;
    if (ns < best) best = ns;
  }
  printf("{\"digest\": %ld, \"ns\": %f}\n", sum, best / rows);
}
