// Sets predictions beside measurements.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/inference/predictor.hpp"

namespace gcsim {

// One figure that both results have.
struct Difference {
  const FigureSpec* spec;
  double predicted;
  double measured;
  Figure noise;  // the measurement's spread

  // Relative to the measurement, or for a share the plain difference. Absent if it has no meaning.
  [[nodiscard]] Figure error() const;
};

std::vector<Difference> differences(const Result& predicted, const Result& measured);

struct ComparedPoint {
  Result predicted;
  Result measured;
  bool is_baseline = false;  // then its times agree by construction, and are not judged

  [[nodiscard]] std::vector<Difference> judged() const;
  // Of the phases that both have, by name.
  [[nodiscard]] std::vector<std::pair<std::string, ComparedPoint>> phases() const;
};

struct ErrorSummary {
  const FigureSpec* spec;
  double median;  // of the errors' sizes
  double p90;
};

struct Comparison {
  std::vector<ComparedPoint> points;
  Warnings warnings;

  [[nodiscard]] std::vector<ErrorSummary> summary() const;
};

Comparison compare(const Predictor& predictor, std::span<const Result> measurements,
                   const Progress& progress = {});

struct Tolerance {
  double error;  // the largest allowed
  bool named;    // by the user, who then counts on its being checked

  friend bool operator==(const Tolerance&, const Tolerance&) = default;
};
// By a figure's key.
using Tolerances = std::map<std::string, Tolerance, std::less<>>;
// Of "10", for the main counts and the share, or of "gc_share=4,promoted_bytes=5%". Both are in
// percent, which for a share means points. Throws UsageError.
Tolerances parse_tolerances(const std::string& text);
// A line for each miss. An error within the measurement's noise, or of one collection, is none.
// Throws an Error if nothing, or not every named figure, could be checked.
std::vector<std::string> misses(const Comparison& comparison, const Tolerances& tolerances);

}  // namespace gcsim
