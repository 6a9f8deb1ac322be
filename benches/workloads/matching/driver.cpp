#include "../workload.h"
#include HEADER

enum { SUBMIT, CANCEL, SPREAD, DEPTH };
constexpr int SYMBOLS = 16, MIDDLE = 1'000'000;
constexpr std::int64_t FIRST_ID = 7'000'000'000;

// A market is a symbol and a side.
int price_of(int market, int ticks) { return MIDDLE + (market % 2 == Matching::Buy ? -ticks : ticks); }

// Prices crowd towards the middle. Once the book is full, one order in four crosses it, and most end by cancellation.
Plan plan(int elements, Dice& dice) {
  Plan steps;
  std::vector<int> live;
  const int levels = 8 + elements / 400;
  for (int order = 0; order < 3 * elements; order++) {
    const int market = 2 * dice.skewed(SYMBOLS) + dice.roll(2);
    const bool crosses = order >= elements && order % 4 == 0;
    steps.push_back({SUBMIT, order, market, price_of(market, crosses ? -levels : 1 + dice.skewed(levels))});
    steps.push_back({order % 2 ? SPREAD : DEPTH, 0, market, price_of(market, 1 + dice.skewed(levels))});
    if (crosses) continue;
    live.push_back(order);
    if (order >= elements) steps.push_back({CANCEL, dice.draw(live)});
  }
  return steps;
}

Outcome replay(int, const Plan& steps, Outcome outcome) {
  Matching engine;
  for (const Step& step : steps) {
    const int symbol = step.y / 2;
    const auto side = static_cast<Matching::Side>(step.y % 2);
    switch (step.action) {
      case SUBMIT:
        for (const auto& trade : engine.submit(FIRST_ID + step.x, symbol, side, step.z, 100 + step.x * 37 % 400))
          outcome.answer(trade.maker + trade.price + trade.quantity);
        break;
      case CANCEL: outcome.answer(engine.cancel(FIRST_ID + step.x)); break;
      case SPREAD: outcome.answer(engine.spread(symbol)); break;
      case DEPTH: outcome.answer(engine.depth(symbol, side, step.z)); break;
    }
  }
  outcome.weigh();
  return outcome;
}
