#include "analysis/sweep/shards.hpp"
#include "cli/answer_flags.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {
namespace {

class Merge final : public Command {
 public:
  Description describe() override {
    return {"merge", "Put the shards of a sweep together, and recommend a setting",
            "gcsim merge sweep-*-of-8.json",
            answer_.with(
                {{"shards", &files_, "What each sweep --shard wrote", Role::input, required}})};
  }

  void add_implied_files(FileGuard& guard) override {
    merged_ = merge_shards(files_);
    for (const std::string& trace : merged_.request.traces) guard.reads("the shards' trace", trace);
  }

  int run() override {
    answer_.check();
    return answer_.deliver(conclude(std::move(merged_)));
  }

 private:
  // The best point is confirmed here, so the traces must be where the shards found them.
  Answer conclude(MergedShards merged) {
    ProgressBar bar("Confirming");
    merged.request.partial = true;  // the shards have settled that
    Sweep sweep(merged.request, answer_.effort(bar.callback()));
    if (sweep.digests() != merged.digests || sweep.size() != merged.points.size()) {
      throw Error("{}: a trace has changed since it was swept", files_.front());
    }
    return {merged.request.traces, sweep.conclude(std::move(merged.points))};
  }

  std::vector<std::string> files_;
  MergedShards merged_;
  AnswerFlags answer_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<Merge>(); }

}  // namespace gcsim::cli
