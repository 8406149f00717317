#include "analysis/readers/profile.hpp"

#include <algorithm>

#include "analysis/readers/demangle.hpp"
#include "analysis/readers/words.hpp"
#include "analysis/results/format.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

constexpr std::size_t functions_shown = 15;
constexpr double rounding_of_rows = 0.01;  // a complete table may be this far short of 100%
constexpr double minor_share = 0.15;       // halving a GC this small gains little more than noise
constexpr double much_kernel_time = 0.1;

// `unknown` is the share that may or may not be the collector's.
std::string verdict_on(const Reading& reading, double gc, double unknown) {
  Tally::value_type rival;
  for (const Tally* rows : {&reading.runtime_activities, &reading.functions}) {
    if (!rows->empty() && rows->front().second > rival.second) rival = rows->front();
  }
  const std::string share = (reading.lower_bound ? "at least " : "") + format_share(gc);
  if (rival.second > 2 * (gc + unknown)) {
    return fmt::format("The GC is not the problem: it takes {}, and {} takes {}.", share,
                       rival.first, format_share(rival.second));
  }
  if (gc + unknown < minor_share) {
    return fmt::format("The GC is not the problem: it takes {}.", share);
  }
  if (gc < minor_share) {
    return fmt::format("The GC takes {}, and {} of the profile is unknown.", share,
                       format_share(unknown));
  }
  return fmt::format("The GC takes {}; its largest {}part is {}.", share,
                     reading.lower_bound ? "known " : "", reading.gc_activities.front().first);
}

double sum_of_shares(const Shares& shares) {
  double sum = 0;
  for (const auto& [name, share] : shares) sum += share;
  return sum;
}

// Whether a bare address in it could be the collector's.
bool may_hold_collector(std::string_view object, const Neighbours& neighbours) {
  if (object == SampleProfile::kernel || object == "[vdso]") return false;
  return !has(object, ".so") || has(object, "asmrun") || has(object, "caml") ||
         neighbours.has_ocaml();
}

void warn_of_kernel(Reading& reading, double share) {
  if (share <= much_kernel_time) return;
  reading.warn(warning::kernel_time(format_share(share)));
}

void set_profile_times(Reading& reading, double gc, Figure seconds) {
  auto& time = reading.result.time;
  time.gc_share = gc;
  if (!seconds) return;
  time.gc_seconds = gc * *seconds;
  if (!reading.lower_bound) time.mutator_seconds = (1 - gc) * *seconds;
  for (const auto& [name, share] : reading.gc_activities) {
    reading.result.activity_seconds.emplace_back(name, share * *seconds);
  }
}

}  // namespace

Tally heaviest_first(const Shares& shares) {
  Tally rows(shares.begin(), shares.end());
  std::erase_if(rows, [](const auto& row) { return row.second == 0; });
  std::ranges::stable_sort(rows, std::greater(), &Tally::value_type::second);
  rows.resize(std::min(rows.size(), functions_shown));
  return rows;
}

// In shares of the whole run.
struct SampleProfile::Split {
  Shares gc, runtime, functions;
  Shares doubtful;  // functions that may be the collector's
  Shares unnamed;   // bare addresses that may be, by object
  double unlisted = 0;
  bool is_ocaml = false;

  void add(std::string_view symbol, double share, const Neighbours& neighbours) {
    using Owner = Neighbours::Owner;
    const RuntimeFunction function = runtime_function(symbol);
    if (function.activity != nullptr) {
      const Owner owner = function.is_certain ? Owner::runtime : neighbours.owner_of(symbol);
      if (owner == Owner::unknown) doubtful[std::string(symbol)] += share;
      if (owner == Owner::runtime) {
        (function.is_gc() ? gc : runtime)[std::string(function.activity->name)] += share;
        if (function.is_gc()) return;
      }
    }
    functions[demangle(symbol)] += share;
  }
};

void SampleProfile::add(std::string_view symbol, double weight, std::string_view object) {
  listed_ += weight;
  Shares& symbols = objects_[std::string(object)];
  const auto [entry, is_new] = symbols.try_emplace(is_unnamed(symbol) ? "0x" : std::string(symbol));
  entry->second += weight;
  if (is_new && ++functions_ > max_functions) {
    throw Error("it has more than {} functions", max_functions);
  }
}

void SampleProfile::add_inclusive(std::string_view symbol, double weight) {
  symbol = bare_symbol(symbol);
  if (runs_callbacks(symbol)) in_callbacks_ += weight;
  const RuntimeFunction function = runtime_function(symbol);
  if (function.is_gc() && function.is_certain && weight > widest_gc_call_.second) {
    widest_gc_call_ = {std::string(symbol), weight};
  }
}

void SampleProfile::add_gc(const RuntimeActivity& activity, double weight) {
  listed_ += weight;
  gc_[&activity] += weight;
}

SampleProfile::Split SampleProfile::split(double whole) const {
  Split shares;
  shares.unlisted = std::max(0.0, 1 - listed_ / whole);
  for (const auto& [activity, weight] : gc_)
    shares.gc[std::string(activity->name)] = weight / whole;
  for (const auto& [object, symbols] : objects_) {
    Neighbours neighbours;
    for (const auto& [symbol, weight] : symbols) neighbours.add(bare_symbol(symbol));
    shares.is_ocaml |= neighbours.has_ocaml();
    for (const auto& [symbol, weight] : symbols) {
      if (!is_unnamed(symbol)) {
        shares.add(bare_symbol(symbol), weight / whole, neighbours);
      } else if (may_hold_collector(object, neighbours)) {
        shares.unnamed[object] += weight / whole;
      } else {
        shares.functions["unnamed, in " + object] += weight / whole;
      }
    }
  }
  return shares;
}

// All below a function of the collector is its work too, whether or not the rows name it.
void SampleProfile::count_callees(Split& shares, double whole) const {
  const auto& [caller, weight] = widest_gc_call_;
  const double more = (weight - in_callbacks_) / whole - sum_of_shares(shares.gc);
  if (more > rounding_of_rows) shares.gc["other work below " + caller] = more;
}

void SampleProfile::warn_of_gaps(Reading& reading, const Split& shares) const {
  const auto lower_bound = [&](const std::string& gap, std::string_view reason = "") {
    reading.lower_bound = true;
    reading.warn(warning::share_is_lower_bound(gap, reason));
  };
  if (unread_ > 0) lower_bound(fmt::format("{} of its lines could not be read as rows", unread_));
  if (shares.unlisted > rounding_of_rows) {
    lower_bound(
        fmt::format("the rows cover only {} of the time", format_share(1 - shares.unlisted)));
  }
  if (const double unnamed = sum_of_shares(shares.unnamed); unnamed > 0) {
    lower_bound(fmt::format("{} of the time is at bare addresses", format_share(unnamed)),
                ": a stripped binary does not name mark_slice or sweep_slice");
  }
  if (const double doubtful = sum_of_shares(shares.doubtful); doubtful > rounding_of_rows) {
    lower_bound(fmt::format("{} of the time is in functions such as {} that may be the collector's",
                            format_share(doubtful), heaviest_first(shares.doubtful).front().first));
  }
}

Reading SampleProfile::summarise(double whole, Figure seconds) const {
  if (listed_ == 0 && widest_gc_call_.second == 0) {
    throw Error("the profile has no samples: the run was too short");
  }
  Split shares = split(whole);
  const double unnamed = sum_of_shares(shares.unnamed);
  const double most =
      sum_of_shares(shares.gc) + shares.unlisted + unnamed + sum_of_shares(shares.doubtful);
  count_callees(shares, whole);

  Reading reading;
  reading.gc_activities = heaviest_first(shares.gc);
  reading.functions = heaviest_first(shares.functions);
  reading.unnamed = heaviest_first(shares.unnamed);
  std::erase_if(reading.unnamed, [](const auto& row) { return row.first.empty(); });
  reading.result.time.total_seconds = seconds;
  reading.details = {{"listed_share", listed_ / whole}, {"unnamed_share", unnamed}};
  if (!shares.is_ocaml) {
    reading.warn(warning::not_ocaml());
    return reading;
  }
  reading.runtime_activities = heaviest_first(shares.runtime);
  warn_of_gaps(reading, shares);
  if (const auto found = objects_.find(kernel); found != objects_.end()) {
    warn_of_kernel(reading, sum_of_shares(found->second) / whole);
  }
  const double gc = std::min(1.0, sum_of_shares(shares.gc));
  set_profile_times(reading, gc, seconds);
  reading.verdict = unread_ > 0 ? fmt::format("The GC takes at least {}; some rows were not read.",
                                              format_share(gc))
                                : verdict_on(reading, gc, std::max(0.0, most - gc));
  return reading;
}

}  // namespace gcsim::readers
