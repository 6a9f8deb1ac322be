#include "../workload.h"
#include HEADER

enum { ENTER, LEAVE, COUNT, VOCABULARY };

std::vector<std::string> dictionary;

// Words have 2 to 13 letters, and a few of them make up most of the text.
Plan plan(int elements, Dice& dice) {
  while (static_cast<int>(dictionary.size()) < elements) {
    std::string& word = dictionary.emplace_back(2 + dice.roll(6) + dice.roll(7), ' ');
    for (char& letter : word) letter = static_cast<char>('a' + dice.roll(26));
  }
  Plan steps;
  std::vector<int> text;
  for (int at = 0; at < 3 * elements; at++) {
    text.push_back(dice.skewed(1 + dice.skewed(elements)));
    steps.push_back({ENTER, text.back()});
    if (at >= elements) steps.push_back({LEAVE, text[at - elements]});
    steps.push_back({at % 4 ? COUNT : VOCABULARY, dice.skewed(elements)});
  }
  return steps;
}

Outcome replay(int, const Plan& steps, Outcome outcome) {
  Words words;
  for (const Step& step : steps) switch (step.action) {
    case ENTER: words.enter(dictionary[step.x]); break;
    case LEAVE: words.leave(dictionary[step.x]); break;
    case COUNT: outcome.answer(words.count(dictionary[step.x])); break;
    case VOCABULARY: outcome.answer(words.vocabulary()); break;
  }
  outcome.weigh();
  return outcome;
}
