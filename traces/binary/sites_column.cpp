#include "traces/binary/sites_column.hpp"

namespace gcsim {
namespace {

void put_text(std::string& out, const std::string& text) {
  put_varint(out, text.size());
  out += text;
}

// Folders outside the project may hold a user's name, and nothing says where the project's begin.
std::string within_project(std::string_view file) {
  const bool is_outside = file.find_first_of("/\\~") == 0 || file.find(':') == 1 ||
                          file.find("../") != std::string_view::npos;
  return std::string(is_outside ? file.substr(file.find_last_of("/\\") + 1) : file);
}

std::uint32_t read_small(ByteCursor& in, const char* what) {
  return static_cast<std::uint32_t>(in.varint(UINT32_MAX, what));
}

}  // namespace

void SamplingCheck::operator()(const Epoch& epoch) {
  const auto& [frames, stacks, samples] = epoch.sampling;
  for (const SourceFrame& frame : frames) {
    if (std::max(frame.function.size(), frame.file.size()) > max_name_size)
      throw Error("a frame has a name of over {} bytes", max_name_size);
  }
  frames_ += frames.size();
  for (const auto [frame, callee] : stacks) {
    if (frame >= frames_) throw Error("a stack names frame {}, which does not exist", frame);
    if (callee >= depths_.size()) throw Error("a stack calls stack {}, which comes later", callee);
    if (depths_[callee] == max_stack_frames)
      throw Error("a stack has over {} frames", max_stack_frames);
    depths_.push_back(depths_[callee] + 1);
  }
  for (const auto [object, stack, weight] : samples) {
    if (object > epoch.objects.size()) throw Error("a sample's object is not of its epoch");
    if (stack >= depths_.size())
      throw Error("a sample names stack {}, which does not exist", stack);
    if (weight > max_epoch_allocation)
      throw Error("a sample stands for more than an epoch can hold");
  }
}

std::string_view SitesEncoder::entry(const Epoch& epoch) {
  if (epoch.sampling.empty()) return {};
  check_(epoch);
  const auto& [frames, stacks, samples] = epoch.sampling;
  entry_.clear();
  put_varint(entry_, frames.size());
  for (const SourceFrame& frame : frames) {
    put_text(entry_, frame.function);
    put_text(entry_, within_project(frame.file));
    put_varint(entry_, frame.line);
    put_varint(entry_, frame.standard ? 1 : 0);
  }
  put_varint(entry_, stacks.size());
  for (const auto [frame, callee] : stacks) {
    put_varint(entry_, frame);
    put_varint(entry_, stacks_++ - callee);
  }
  for (const auto [object, stack, weight] : samples) {
    put_varint(entry_, object);
    put_varint(entry_, stack);
    put_varint(entry_, weight.count);
  }
  return entry_;
}

void SitesDecoder::read(ByteCursor in, Epoch& epoch) {
  epoch.sampling.clear();
  if (in.empty()) return;
  auto& [frames, stacks, samples] = epoch.sampling;
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    frames.push_back({std::string(in.take(in.varint())), within_project(in.take(in.varint())),
                      read_small(in, "a line"), in.varint() != 0});
  }
  for (std::uint64_t left = in.varint(); left > 0; --left, ++stacks_) {
    stacks.push_back(
        {read_small(in, "a frame's number"),
         static_cast<std::uint32_t>(stacks_ - in.varint(stacks_, "a callee's distance"))});
  }
  while (!in.empty()) {
    samples.push_back({read_small(in, "a sample's object"), read_small(in, "a stack's number"),
                       Bytes{in.varint()}});
  }
  check_(epoch);
}

}  // namespace gcsim
