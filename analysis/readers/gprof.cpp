// gprof's flat profile. It is read word by word, because mail re-wraps its rows.
#include <utility>

#include "analysis/readers/markup.hpp"
#include "analysis/readers/profile.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class Gprof final : public Reader {
 public:
  void read(std::string_view line) override {
    if (has(line, "Flat profile:") && ++titles_ > 1) {
      throw Error("a second gprof profile starts here; keep one in a file");
    }
    if (place_ == Place::before && !has(line, "cumulative")) {
      if (looks_like_row(line)) ++stray_rows_;
      return;
    }
    if (has(line, "the percentage of the total") || has(line, "Call graph") ||
        line.starts_with("index %")) {
      place_ = Place::after;
    }
    while (place_ != Place::after && !line.empty()) read_word(take_word(line));
    end_row();
    if (std::exchange(drops_numbers_, false)) profile_.add_unread(1);
  }

  [[nodiscard]] bool recognised() const override {
    return titles_ > 0 || rows_ > 0 || stray_rows_ > 2;
  }

  Reading finish() override {
    if (!has_header_) {
      throw Error(
          "the gprof header is damaged: expected the columns '% time', 'cumulative "
          "seconds', 'self seconds' and at last 'name'");
    }
    if (rows_ == 0) throw Error("the gprof profile has no rows");
    if (profile_.listed() > most_listed + 0.005 * static_cast<double>(rows_)) {
      throw Error("the rows add up to {:.0f}%: keep one table in a file", profile_.listed());
    }
    if (numbers_.size() > 1) profile_.add_unread(1);  // the last row was cut
    const bool complete = profile_.listed() > 99;
    const double seconds = complete ? cumulative_ : 100 * self_ / profile_.listed();
    Reading reading = profile_.summarise(100, seconds);
    reading.details.insert(reading.details.end(),
                           {{"rows", rows_}, {"listed_seconds", cumulative_}});
    return reading;
  }

 private:
  enum class Place : std::uint8_t { before, header, rows, after };
  static constexpr double most_listed = 103;  // percent: gprof scales its samples inexactly

  static bool is_time(std::string_view word) {
    return (has(word, '.') || has(word, ',')) && decimal(word) >= 0.0;
  }

  static bool looks_like_row(std::string_view line) {
    return is_digit(line.front()) && is_time(take_word(line)) && is_time(take_word(line)) &&
           is_time(take_word(line)) && !line.empty() && !decimal(last_word(line));
  }

  void read_word(std::string_view word) {
    if (place_ == Place::before) {
      if (word == "cumulative") place_ = Place::header;
    } else if (place_ == Place::header) {
      has_header_ = word == "name";
      const bool belongs = word == "self" || word == "total" || word == "time" ||
                           word == "seconds" || word == "calls" || word.ends_with("/call");
      if (!belongs) place_ = has_header_ ? Place::rows : Place::before;
    } else if (is_time(word) || (numbers_.size() == 3 && name_.empty() && whole(word))) {
      end_row();
      if (numbers_.size() == 6) drop_numbers();  // too many for a row
      numbers_.push_back(decimal(word).value_or(0));
    } else if (numbers_.size() >= 3) {
      name_.append(name_.empty() ? "" : " ").append(word);
    } else {
      drop_numbers();
    }
  }

  // One number alone is more likely the program's output than a row.
  void drop_numbers() {
    drops_numbers_ |= numbers_.size() > 1;
    numbers_.clear();
  }

  void end_row() {
    if (name_.empty()) return;
    const double percent = numbers_[0], cumulative = numbers_[1], self = numbers_[2];
    constexpr double rounding = 0.016;  // of three figures with two decimals
    // Rows are sorted by self time, and both it and the percentage only fall.
    const bool rises =
        rows_ > 0 && (self > last_self_ + rounding || percent > last_percent_ + rounding);
    if (percent > most_listed || rises || cumulative + rounding < cumulative_ + self) {
      throw Error(
          "the row of {:.40} does not follow from the one before: the table is damaged, or another "
          "follows it",
          name_);
    }
    last_self_ = self;
    last_percent_ = percent;
    profile_.add(name_, percent);
    cumulative_ = cumulative;
    self_ += self;
    ++rows_;
    numbers_.clear();
    name_.clear();
  }

  Place place_ = Place::before;
  bool has_header_ = false;
  std::uint64_t titles_ = 0, stray_rows_ = 0, rows_ = 0;
  std::vector<double> numbers_;  // of the row being read
  std::string name_;
  double cumulative_ = 0, self_ = 0;
  double last_percent_ = 0, last_self_ = 0;
  bool drops_numbers_ = false;  // on this line
  SampleProfile profile_;
};

}  // namespace

std::unique_ptr<Reader> gprof_reader() { return without_markup(std::make_unique<Gprof>()); }

}  // namespace gcsim::readers
