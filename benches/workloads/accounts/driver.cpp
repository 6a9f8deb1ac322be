#include "../workload.h"
#include HEADER

enum { OPEN, CLOSE, FREEZE, TRANSFER, BALANCE, DEPOSITS, HELD };
constexpr int BRANCHES = 64;

std::vector<std::string> owners;

std::int64_t number_of(int account) { return static_cast<std::int64_t>(scramble(account) >> 24); }

// Most calls are transfers and questions about a balance.
Plan plan(int elements, Dice& dice) {
  while (static_cast<int>(owners.size()) < elements / 2) owners.push_back("customer " + std::to_string(owners.size()) + " & family");
  Plan steps;
  std::vector<int> live;
  for (int account = 0; account < 2 * elements; account++) {
    live.push_back(account);
    steps.push_back({OPEN, account, dice.roll(owners.size()), dice.skewed(BRANCHES)});
    for (int i = 0; i < 3; i++) steps.push_back({TRANSFER, dice.pick(live), dice.pick(live), dice.roll(20)});
    steps.push_back({BALANCE, dice.pick(live)});
    steps.push_back({account % 2 ? DEPOSITS : HELD, 0, dice.roll(owners.size()), dice.roll(BRANCHES)});
    if (account % 4 == 0) steps.push_back({FREEZE, dice.pick(live), dice.roll(8) == 0});
    if (account >= elements) steps.push_back({CLOSE, dice.draw(live)});
  }
  return steps;
}

Outcome replay(int, const Plan& steps, Outcome outcome) {
  Accounts bank;
  for (const Step& step : steps) switch (step.action) {
    case OPEN: bank.open(number_of(step.x), owners[step.y], step.z); break;
    case CLOSE: bank.close(number_of(step.x)); break;
    case FREEZE: bank.freeze(number_of(step.x), step.y); break;
    case TRANSFER: outcome.answer(bank.transfer(number_of(step.x), number_of(step.y), step.z)); break;
    case BALANCE: outcome.answer(bank.balance(number_of(step.x))); break;
    case DEPOSITS: outcome.answer(bank.deposits(step.z)); break;
    case HELD: outcome.answer(bank.held(owners[step.y])); break;
  }
  outcome.weigh();
  return outcome;
}
