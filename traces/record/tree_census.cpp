#include "traces/record/tree_census.hpp"

#include <ctime>
#include <utility>

#include "traces/record/shared/resident.hpp"

namespace gcsim::record {
namespace {

// Looking and weighing each take a fiftieth of a core at most. A tool's peak may last 30 ms, so
// they take a tenth while processes come and go, and while memory reaches new heights.
constexpr int rest_per_effort = 50, urgent_rest_per_effort = 9;
constexpr Nanoseconds shortest_rest = from_seconds(0.005), longest_rest = from_seconds(0.1);

Nanoseconds effort_so_far() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return from_seconds(1) * time.tv_sec + time.tv_nsec;
}

OtherProcesses tally_of(const std::map<std::string, Nanoseconds>& by_name) {
  constexpr Nanoseconds trifle = from_seconds(0.0005);
  OtherProcesses others;
  for (const auto& [name, time] : by_name) {
    if (time > trifle) others.cpu_seconds[name] = in_seconds(time);
  }
  return others;
}

void keep_largest(std::vector<Bystander>& all, const Bystander& more) {
  constexpr std::size_t most = 64;
  constexpr Bytes trifle{4 << 20};
  if (more.peak < trifle) return;
  all.push_back(more);
  if (all.size() > most) all.erase(std::ranges::min_element(all, {}, &Bystander::peak));
}

// A process that executes another program is watched once for each.
std::multimap<pid_t, const Watched*> index_of(std::span<const Watched> watched) {
  std::multimap<pid_t, const Watched*> by_id;
  for (const Watched& it : watched) by_id.emplace(it.id, &it);
  return by_id;
}

}  // namespace

std::string TreeCensus::Member::name() const {
  if (executable.empty()) return unnamed_processes;
  return is_fork ? forks_of + executable : executable;
}

Nanoseconds TreeCensus::look() {
  if (is_closed_) return longest_rest;
  const Nanoseconds effort = effort_so_far();
  const Nanoseconds now = wall_time();
  const std::vector<ProcessState> states = descendants_.look();
  count_cpu_time(states);
  take_sizes(states);
  follow_peaks(states);
  Nanoseconds rest =
      std::max(std::clamp((now - last_change_) / 20, shortest_rest, longest_rest),
               (now - last_change_ < longest_rest ? urgent_rest_per_effort : rest_per_effort) *
                   (effort_so_far() - effort));
  const bool may_be_new_peak = rough_size_ > most_weighed_ * 105 / 100;
  if (now >= (may_be_new_peak ? next_urgent_weighing_ : next_weighing_)) weigh(states);
  if (window_ == nullptr) return rest;
  if (now >= window_->opens && window_opens_ != window_->opens) open_window();
  is_closed_ = now >= window_->closes;
  for (const Nanoseconds edge : {window_->opens.load(), window_->closes.load()}) {
    if (edge > now) rest = std::min(rest, edge - now);
  }
  return rest;
}

void TreeCensus::count_cpu_time(std::span<const ProcessState> states) {
  const Nanoseconds now = wall_time();
  std::vector<pid_t> ended;
  for (const auto& [id, member] : members_) {
    if (member.is_alive && std::ranges::count(states, id, &ProcessState::id) == 0)
      ended.push_back(id);
  }
  for (const pid_t id : ended) retire(id);
  Nanoseconds growth = 0;
  unreaped_ = 0;
  for (const ProcessState& state : states) {
    Member& it = members_[state.id];
    if (!std::exchange(it.is_alive, true)) {
      it.parent = state.parent;
      ++processes_;
      last_change_ = now;
    }
    if (std::string name = executable_of(state.id); !name.empty()) it.executable = std::move(name);
    it.is_fork = state.is_fork;
    const Nanoseconds used = std::max(it.cpu_time, cpu_time_of(state.id));
    growth += used - std::exchange(it.cpu_time, used);
    unreaped_ += used + state.children_cpu_time;
    if (state.is_active) last_busy_ = now;
  }
  // An idle JVM still wakes for moments.
  if (growth > shortest_rest / 2) last_busy_ = now;
}

void TreeCensus::note_end(const News& news) {
  if (is_closed_) return;
  reaped_ += news.cpu_time;
  largest_reaped_ = std::max(largest_reaped_, news.largest);
  Member& it = members_[news.process];
  processes_ += !it.is_alive && it.cpu_time == 0;
  it.cpu_time = std::max(it.cpu_time, news.own_cpu_time);
  retire(news.process);
  last_busy_ = wall_time();
  count_cpu_time(descendants_.look());
}

std::vector<pid_t> TreeCensus::ancestors_of(const Member& member) const {
  std::vector<pid_t> line;
  for (auto it = members_.find(member.parent);
       it != members_.end() && line.size() < members_.size(); it = members_.find(it->second.parent))
    line.push_back(it->first);
  return line;
}

void TreeCensus::retire(pid_t process) {
  Member& it = members_.at(process);
  it.is_alive = false;
  last_change_ = wall_time();
  for (auto& [id, other] : members_) other.offset.reset();
  if (it.is_singled_out) return;
  retired_[it.name()] += it.counted();
  if (it.seen) keep_largest(bystanders_, *it.seen);
  for (const pid_t ancestor : ancestors_of(it))
    members_.at(ancestor).below[it.name()] += it.counted();
  for (auto& [id, other] : members_) {
    if (other.parent == process) other.parent = it.parent;
  }
  members_.erase(process);
}

// A load that came too early makes it open again.
void TreeCensus::open_window() {
  window_opens_ = window_->opens;
  opened_ = wall_time();
  before_window_ = reaped_ + unreaped_;
  retired_.clear();
  processes_ = 0;
  for (auto& [id, it] : members_) {
    it.before_window = it.cpu_time;
    it.below.clear();
    processes_ += it.is_alive;
  }
}

// Until it calls exec, a child of vfork shows its parent's memory as its own.
void TreeCensus::take_sizes(std::span<const ProcessState> states) {
  const double now = in_seconds(wall_time());
  std::map<std::string_view, Bytes> files;  // by executable
  rough_size_ = {};
  for (const ProcessState& state : states) {
    Member& it = members_.at(state.id);
    if (states.size() == 1 || (it.is_fork && !it.is_singled_out)) continue;
    const Bytes anonymous = std::min(status_size(state.id, "RssAnon"), state.resident);
    rough_size_ += anonymous;
    files[it.executable] = std::max(files[it.executable], state.resident - anonymous);
    const Bytes own = it.is_singled_out ? anonymous : state.resident;
    it.seen = {it.seen ? it.seen->from : now, now, std::max(own, it.seen ? it.seen->peak : own)};
  }
  for (const auto& it : files) rough_size_ += it.second;
}

// The kernel keeps each process's own peak, which shows what the tree reached between weighings.
void TreeCensus::follow_peaks(std::span<const ProcessState> states) {
  for (const ProcessState& state : states) {
    Member& it = members_.at(state.id);
    const Bytes now = status_size(state.id, "VmHWM");
    if (now <= std::exchange(it.kernel_peak, now) || !it.offset) continue;
    peak_ = std::max(peak_, Bytes{static_cast<std::uint64_t>(now.real() + *it.offset)});
  }
}

void TreeCensus::weigh(std::span<const ProcessState> states) {
  std::vector<pid_t> ids;
  for (const ProcessState& it : states) {
    // Until it calls exec, a child of vfork shows its parent's memory as its own.
    const auto parent = std::ranges::find(states, it.parent, &ProcessState::id);
    const bool borrows = it.is_fork && parent != states.end() && parent->resident == it.resident;
    if (it.resident > Bytes{} && !borrows) ids.push_back(it.id);
  }
  // One that is singled out has its own watch, and walking its pages would only slow it.
  if (ids.empty() || (ids.size() == 1 && members_.at(ids[0]).is_singled_out)) return;
  const Nanoseconds effort = effort_so_far();
  const ResidentTogether memory = resident_together(ids);
  next_weighing_ = wall_time() + rest_per_effort * (effort_so_far() - effort);
  next_urgent_weighing_ = wall_time() + urgent_rest_per_effort * (effort_so_far() - effort);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    // Pages that one let go meanwhile may have been counted again for another.
    if (status_size(ids[i], "VmRSS") * 2 < memory.each[i].total) return;
  }
  peak_ = std::max(peak_, memory.all);
  most_weighed_ = std::max(most_weighed_, rough_size_);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Member& it = members_.at(ids[i]);
    const Resident& own = memory.each[i];
    const Bytes beside = memory.all - std::min(memory.all, own.of_program());
    if (own.total >= it.kernel_peak) it.beside_peak = beside;
    it.most_beside = std::max(it.most_beside, beside);
    if (own.repeated == Bytes{}) it.offset = memory.all.real() - own.total.real();
  }
}

TreeUse TreeCensus::use_around(std::span<const Watched> watched) const {
  ByName by_name = retired_;
  Nanoseconds seen = 0;
  // The kernel's figure has gcsim's own memory in it, if any process is watched.
  Bytes peak = watched.empty() ? std::max(peak_, largest_reaped_) : peak_, beside;
  std::vector<Bystander> bystanders = bystanders_;
  const std::multimap<pid_t, const Watched*> by_id = index_of(watched);
  for (const auto& [name, time] : retired_) seen += time;
  for (const auto& [id, it] : members_) {
    Nanoseconds time = it.counted();
    if (by_id.contains(id)) {
      const Watched* own = std::prev(by_id.upper_bound(id))->second;
      const Nanoseconds reported = std::max<Nanoseconds>(own->cpu_time - it.before_window, 0);
      const bool is_same = it.executable.empty() || it.executable == own->executable;
      if (!is_same) by_name[it.name()] += time - std::min(time, reported);
      if (window_ == nullptr) time = std::max(time, reported);
      peak = std::max(peak, own->peak + it.beside_peak);
      beside = std::max(beside, it.most_beside);
    } else {
      by_name[it.name()] += time;
      // A fork that has ended or become another program had its parent's pages.
      if (it.seen && (it.is_alive || !it.is_fork)) keep_largest(bystanders, *it.seen);
    }
    seen += time;
  }
  // The kernel forgets the children of a process that ignores SIGCHLD.
  const Nanoseconds all = std::max(seen, reaped_ + unreaped_ - before_window_);
  by_name[unnamed_processes] += all - seen;
  TreeUse use{std::max(processes_, watched.size()), in_seconds(all),
              in_seconds(std::max<Nanoseconds>(last_busy_ - opened_, 0)), peak, tally_of(by_name)};
  if (watched.size() == 1) use.others.most_resident = beside;
  use.bystanders = std::move(bystanders);
  return use;
}

OtherProcesses TreeCensus::started_by(std::span<const Watched> watched) const {
  const std::multimap<pid_t, const Watched*> by_id = index_of(watched);
  ByName by_name;
  for (const auto& [id, it] : members_) {
    const bool is_below =
        std::ranges::any_of(ancestors_of(it), [&](pid_t above) { return by_id.contains(above); });
    if (is_below && !by_id.contains(id)) by_name[it.name()] += it.counted();
    if (is_below || !by_id.contains(id)) continue;
    for (const auto& [name, time] : it.below) by_name[name] += time;
  }
  OtherProcesses others = tally_of(by_name);
  others.only_its_own = true;
  return others;
}

}  // namespace gcsim::record
