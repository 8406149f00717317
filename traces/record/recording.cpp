#include "traces/record/recording.hpp"

#include <random>

#include "traces/record/ring_reader.hpp"
#include "traces/record/tree_recording.hpp"
#include "traces/warnings.hpp"

namespace gcsim::record {
namespace {

namespace fs = std::filesystem;

// Each one's trace repeats its parent's.
constexpr std::uint32_t most_forks = 64;

std::vector<Watched> watched_on(std::span<const Channel* const> channels) {
  std::vector<Watched> all;
  all.reserve(channels.size());
  for (const Channel* it : channels) all.push_back(watched_on(*it));
  return all;
}

class CommandRecorder {
 public:
  CommandRecorder(const Target& target, GuestLibraries guests, CompanionMaker companion,
                  const fs::path& output, Files files,
                  std::function<void(const RecordedTrace&)> saved)
      : launch_(target, guests),
        copying_{launch_, guests, companion, target.arguments},
        output_(output),
        saved_(std::move(saved)) {
    if (files == Files::one) tree_.emplace(output, !target.processes.empty());
  }

  Recording run() {
    recording_.wait_status = launch_.run([&](Channel& it) { watch(it); }, [&] { write_tree(); });
    write_tree();
    recording_.others = launch_.others_of(watched_on(recorded_));
    recording_.warnings = launch_.unmatched_names();
    std::vector<std::string>& errors = recording_.errors;
    if (recording_.traces.empty() && errors.empty()) {
      recording_.found_nothing = failures_.empty() && idleness_.empty();
      errors.push_back(!failures_.empty()   ? failures_.front().arguments.back()
                       : !idleness_.empty() ? idleness_
                                            : "nothing was recorded: " + launch_.explain_absence());
    } else if (!tree_ && launch_.session().programs > most_files) {
      errors.push_back(fmt::format("only the first {} processes were recorded", most_files));
    }
    return std::move(recording_);
  }

 private:
  void watch(Channel& channel) {
    try {
      copy(channel);
    } catch (const EmptyWindow& error) {
      const std::scoped_lock lock(mutex_);
      if (idleness_.empty() || is_first(channel)) idleness_ = error.what();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      if (tree_ && dynamic_cast<const OutputError*>(&error) == nullptr) {
        add_new(failures_, {warning::process_left_out(channel.executable.view(), error.what())});
      } else {
        recording_.errors.emplace_back(error.what());
      }
    }
    copying_.forks.close(channel);
  }

  void copy(Channel& channel) {
    std::optional<ForkPoint> point;
    if (channel.is_fork) {
      point = copying_.forks.take(channel, [&] { return launch_.is_leaving(); });
      if (!point || !does_any_work(launch_, channel) || ++forks_ > most_forks) return;
    }
    if (!tree_) return write_file(channel, point);
    UnfinishedTrace trace = copy_trace(copying_, channel, point, tree_->path_for(channel));
    const std::scoped_lock lock(mutex_);
    tree_->add(std::move(trace));
  }

  void write_file(Channel& channel, const std::optional<ForkPoint>& point) {
    const std::size_t number = channel.is_fork ? launch_.session().programs++ : channel.program;
    if (number >= most_files) return;
    const fs::path path = trace_path(output_, number);
    UnfinishedTrace trace = copy_trace(copying_, channel, point, path);
    trace.ending.others = launch_.others_of(std::array{watched_on(channel)});
    trace.ending.recording = id_;
    trace.writer->finish(std::move(trace.ending));
    const std::scoped_lock lock(mutex_);
    recorded_.push_back(&channel);
    deliver({path, trace.header, trace.writer->summary(), trace.writer->file_size(),
             std::string(channel.farewell.notice.view())});
  }

  // Once no process is being copied.
  void write_tree() try {
    if (!tree_ || tree_->empty() || !recorded_.empty() || !recording_.errors.empty()) return;
    recorded_ = tree_->chosen();
    if (forks_ > most_forks) failures_.push_back(warning::too_many_forks(most_forks));
    const Branch it = tree_->write(recording_.wait_status, launch_.others_of(watched_on(recorded_)),
                                   launch_.use_around(watched_on(recorded_)).bystanders, failures_);
    deliver({output_, it.header, it.summary, Bytes{*it.trace.size},
             std::string(recorded_.front()->farewell.notice.view())});
  } catch (const std::exception& error) {
    recording_.errors.emplace_back(error.what());
  }

  void deliver(RecordedTrace trace) {
    if (saved_) saved_(trace);
    recording_.traces.push_back(std::move(trace));
  }

  Launch launch_;
  Copying copying_;
  fs::path output_;
  std::function<void(const RecordedTrace&)> saved_;
  std::string id_ = fmt::format("{:08x}", std::random_device()());
  std::atomic<std::uint32_t> forks_ = 0;
  std::mutex mutex_;
  std::optional<TreeRecording> tree_;
  std::vector<const Channel*> recorded_;
  Warnings failures_;     // of single processes
  std::string idleness_;  // why a process has nothing in the window
  Recording recording_;
};

}  // namespace

fs::path trace_path(const fs::path& path, std::size_t index) {
  if (index == 0) return path;
  return fs::path(path).replace_extension(
      fmt::format("{}{}", index + 1, path.extension().string()));
}

Recording record_command(const Target& target, GuestLibraries guests, CompanionMaker companion,
                         const fs::path& output, Files files,
                         const std::function<void(const RecordedTrace&)>& saved) {
  check_writable(output);
  return CommandRecorder(target, guests, companion, output, files, saved).run();
}

}  // namespace gcsim::record
