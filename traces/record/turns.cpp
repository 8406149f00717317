#include "traces/record/turns.hpp"

#include <future>
#include <vector>

namespace gcsim::record {

void Turns::take_if(bool wanted, std::size_t runs,
                    const std::function<void(std::size_t, Turns*)>& play) {
  for (std::size_t run = 0; run < runs && !wanted; ++run) play(run, nullptr);
  if (!wanted) return;
  Turns turns;
  for (std::size_t run = 0; run < runs; ++run) turns.queue_.push_back(run);
  std::vector<std::future<void>> ends;
  std::vector<std::jthread> threads;
  for (std::size_t run = 0; run < runs; ++run) {
    std::packaged_task<void(std::size_t, Turns*)> task(play);
    ends.push_back(task.get_future());
    threads.emplace_back([&turns, run, task = std::move(task)]() mutable {
      std::unique_lock lock(turns.mutex_);
      turns.await(run, lock);
      lock.unlock();
      task(run, &turns);
      lock.lock();
      turns.queue_.pop_front();
      turns.changed_.notify_all();
    });
  }
  for (std::future<void>& end : ends) end.get();
}

void Turns::await(std::size_t run, std::unique_lock<std::mutex>& lock) {
  changed_.wait(lock, [&] { return queue_.front() == run; });
  memory_.top_up();
  began_ = wall_time();
}

bool Turns::is_over() const { return wall_time() - began_ >= turn_length; }

void Turns::pass() {
  std::unique_lock lock(mutex_);
  const std::size_t run = queue_.front();
  queue_.pop_front();
  queue_.push_back(run);
  changed_.notify_all();
  await(run, lock);
}

}  // namespace gcsim::record
