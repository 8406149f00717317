#include "runtimes/ocaml/guest/record/buffer_watch.hpp"

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record::ocaml {
namespace {

constexpr Bytes least_buffer{32 << 10};

// Of the whole pages in it. Memory that is no longer mapped counts as absent.
Bytes absent_part(Value start, Bytes size) {
  const Bytes inside = page_size * (size.count / page_size.count - 2);
  return inside - resident_part(fields(start + page_size.count), inside.count);
}

}  // namespace

void BufferWatch::add_block(const Value* header, std::size_t words) {
  add(reinterpret_cast<Value>(header), to_bytes(Words{words}), false);
}

void BufferWatch::add_off_heap(const void* data, std::size_t bytes) {
  add(reinterpret_cast<Value>(data), Bytes{bytes}, true);
}

void BufferWatch::add(Value start, Bytes size, bool off_heap) {
  if (size < least_buffer) return;
  auto old = buffers_.lower_bound(start);
  if (old != buffers_.begin() && std::prev(old)->first + std::prev(old)->second.size.count > start)
    --old;
  while (old != buffers_.end() && old->first < start + size.count) {
    look_at(old->first, old->second);
    old = retire(old);
  }
  const Bytes fresh = absent_part(start, size);
  if (fresh < size / 2) return;
  buffers_[start] = {size, off_heap, fresh, fresh, now_};
  due_.insert({now_ + 1, {start, now_}});
}

// A block with pointers is written all over, which the models know.
bool BufferWatch::look_at(Value start, Buffer& buffer) {
  if (!buffer.seen && !buffer.off_heap && tag(*fields(start)) < Tag::first_opaque) return false;
  buffer.seen = true;
  buffer.unwritten = std::min(buffer.unwritten, absent_part(start, buffer.size));
  return buffer.unwritten > Bytes{};
}

void BufferWatch::look() {
  for (++now_; !due_.empty() && due_.begin()->first <= now_; due_.erase(due_.begin())) {
    const auto [start, born] = due_.begin()->second;
    const auto buffer = buffers_.find(start);
    if (buffer == buffers_.end() || buffer->second.born != born) continue;
    if (look_at(start, buffer->second)) {
      due_.insert({now_ + 1 + (now_ - born) / 2, {start, born}});
    } else {
      retire(buffer);
    }
  }
}

BufferWatch::Buffers::iterator BufferWatch::retire(Buffers::iterator buffer) {
  if (const Buffer& it = buffer->second; it.seen) {
    Totals& totals = totals_[{it.off_heap, std::bit_width(it.size.count)}];
    totals.fresh += it.fresh;
    totals.unwritten += it.unwritten;
  }
  return buffers_.erase(buffer);
}

Unwritten BufferWatch::finish() {
  for (auto buffer = buffers_.begin(); buffer != buffers_.end(); buffer = retire(buffer))
    look_at(buffer->first, buffer->second);
  Unwritten shares;
  for (const auto& [kind, totals] : totals_) {
    (kind.first ? shares.off_heap : shares.heap).by_size[kind.second] =
        totals.unwritten.real() / totals.fresh.real();
  }
  return shares;
}

}  // namespace gcsim::record::ocaml
