// What an answer comes to, in words. The terminal and the page both begin with it.
#pragma once

#include "analysis/advice/answer.hpp"

namespace gcsim {

struct Verdict {
  std::string heading;
  std::vector<std::string> lines;  // to paste
  std::vector<std::string> notes;
  // A header, then a row for each figure: its name, now, with the advice, and where that is from.
  std::vector<std::vector<std::string>> figures;
};

Verdict verdict_of(const Answer& answer);

// Those that the nearest point breaks. There must be one.
std::vector<const LimitKind*> limits_in_the_way(const Answer& answer);

// Null if that point was never run.
const Result* measurement_of(const Answer& answer, const Result& point);

// Its settings, after its model if the answer has several.
std::string setting_label(const Answer& answer, const Result& result);

}  // namespace gcsim
