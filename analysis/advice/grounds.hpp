// Whether a trace is any ground for a verdict. Each check throws an Error if it is not.
#pragma once

#include "analysis/advice/goal.hpp"
#include "analysis/advice/subject.hpp"

namespace gcsim {

// It must hold the run that the user means. A failure is part of that only if the baseline has it.
void check_is_whole(const TraceFile& trace, std::span<const Result> baseline);

// Sentences that name the processes which did most of the command's work. Empty if those of the
// result did.
std::string work_elsewhere(const Result& result, std::vector<std::string> processes = {});
// The same for a recording. `others` stands for what its traces say of them.
std::string work_elsewhere(std::span<const std::filesystem::path> traces,
                           const std::optional<OtherProcesses>& others = {});
// Its command, its mutator's time and that of the other processes, with no replay.
Result outline_of(const TraceFile& trace);
void check_holds_most_work(std::span<const std::filesystem::path> traces);

// A goal about pauses needs some at the current settings.
void check_pauses_are_known(const Result& current, const Goal& goal);

// No setting keeps a program that leaks within a limit on memory.
void check_peak_is_known(Subject& subject, const Goal& goal);

}  // namespace gcsim
