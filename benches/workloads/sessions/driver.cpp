#include "../workload.h"
#include HEADER

enum { LOG_IN, LOG_OUT, ROLE, DEVICES };

std::vector<std::string> tokens, users;

// A token has 32 hexadecimal digits, and a user is a mail address. Most calls are requests, and a few of those are stale.
Plan plan(int elements, Dice& dice) {
  while (static_cast<int>(tokens.size()) < 2 * elements) {
    for (char& digit : tokens.emplace_back(32, ' ')) digit = "0123456789abcdef"[dice.roll(16)];
    if (tokens.size() % 4 == 1) users.push_back("user" + std::to_string(users.size()) + "@example.org");
  }
  Plan steps;
  std::vector<int> live;
  for (int session = 0; session < 2 * elements; session++) {
    live.push_back(session);
    steps.push_back({LOG_IN, session, dice.skewed(users.size()), dice.roll(4)});
    steps.push_back({ROLE, dice.pick(live)});
    steps.push_back({ROLE, dice.pick(live)});
    steps.push_back({session % 2 ? ROLE : DEVICES, dice.roll(session + 1), dice.skewed(users.size())});
    if (session >= elements) steps.push_back({LOG_OUT, dice.draw(live)});
  }
  return steps;
}

Outcome replay(int, const Plan& steps, Outcome outcome) {
  Sessions sessions;
  for (const Step& step : steps) switch (step.action) {
    case LOG_IN: sessions.logIn(tokens[step.x], users[step.y], step.z); break;
    case LOG_OUT: sessions.logOut(tokens[step.x]); break;
    case ROLE: outcome.answer(sessions.role(tokens[step.x])); break;
    case DEVICES: outcome.answer(sessions.devices(users[step.y])); break;
  }
  outcome.weigh();
  return outcome;
}
