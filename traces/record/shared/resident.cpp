#include "traces/record/shared/resident.hpp"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "traces/record/shared/small_file.hpp"

namespace gcsim::record {
namespace {

struct Mapped {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::string file;  // device and inode
  bool is_shared = false;
  bool of_gcsim = false;
  Bytes resident;
  Bytes proportional;  // each page divided by the number of its mappings
  Bytes anonymous;
};

std::string proc_path(pid_t process, const char* name) {
  return "/proc/" + std::to_string(process) + '/' + name;
}

Bytes kibibytes(const char* digits) { return Bytes{1024} * std::strtoull(digits, nullptr, 10); }

bool names_part_of_gcsim(std::string_view line) {
  constexpr std::array names{"/memfd:gcsim ", "/libgcsim-", "/libZydis.", "/libZycore."};
  return std::ranges::any_of(
      names, [&](const char* it) { return line.find(it) != std::string_view::npos; });
}

std::vector<Mapped> read_mappings(pid_t process) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(proc_path(process, "smaps").c_str(), "re"), std::fclose);
  std::vector<Mapped> mappings;
  std::string buffer(8192, '\0');
  while (file &&
         std::fgets(buffer.data(), static_cast<int>(buffer.size()), file.get()) != nullptr) {
    const std::string_view line = buffer.c_str();
    std::uint64_t start = 0, end = 0, offset = 0;
    char sharing = 0;
    std::array<char, 32> device{}, inode{};
    if (std::sscanf(line.data(), "%" SCNx64 "-%" SCNx64 " %*3c%c %" SCNx64 " %31s %31s", &start,
                    &end, &sharing, &offset, device.data(), inode.data()) == 6) {
      mappings.push_back({offset,
                          end - start,
                          std::string(device.data()) + ' ' + inode.data(),
                          sharing == 's',
                          names_part_of_gcsim(line),
                          {},
                          {},
                          {}});
    } else if (line.starts_with("Rss:") && !mappings.empty()) {
      mappings.back().resident = kibibytes(&line[4]);
    } else if (line.starts_with("Pss:") && !mappings.empty()) {
      mappings.back().proportional = kibibytes(&line[4]);
    } else if (line.starts_with("Anonymous:") && !mappings.empty()) {
      mappings.back().anonymous = kibibytes(&line[10]);
    }
  }
  return mappings;
}

bool overlap(std::vector<Mapped>& views) {
  std::ranges::sort(views, {}, &Mapped::offset);
  return std::ranges::adjacent_find(views, [](const Mapped& first, const Mapped& next) {
           return next.offset < first.offset + first.length;
         }) != views.end();
}

Resident total_of(const std::vector<Mapped>& mappings) {
  Resident memory;
  std::map<std::string, std::vector<Mapped>> shared_files;
  for (const Mapped& mapped : mappings) {
    memory.total += mapped.resident;
    if (mapped.of_gcsim) {
      memory.gcsim += mapped.resident;
    } else if (mapped.is_shared) {
      shared_files[mapped.file].push_back(mapped);
    }
  }
  for (auto& [file, views] : shared_files) {
    if (!overlap(views)) continue;
    for (const Mapped& view : views)
      memory.repeated += view.resident - std::min(view.resident, view.proportional);
  }
  return memory;
}

}  // namespace

Bytes status_size(pid_t process, std::string_view name) {
  const std::string status = read_small_file(proc_path(process, "status").c_str(), 8192);
  const std::size_t line = status.find('\n' + std::string(name) + ':');
  return line == std::string::npos ? Bytes{} : kibibytes(&status[line + name.size() + 2]);
}

Resident resident_memory(pid_t process) { return total_of(read_mappings(process)); }

// A library's pages are divided among strangers too, so its fullest mapping stands for them all.
ResidentTogether resident_together(std::span<const pid_t> processes) {
  ResidentTogether memory;
  std::map<std::pair<std::string, std::uint64_t>, Bytes> libraries;
  for (const pid_t process : processes) {
    const std::vector<Mapped> mappings = read_mappings(process);
    memory.each.push_back(total_of(mappings));
    for (const Mapped& it : mappings) {
      if (it.of_gcsim) continue;
      if (it.is_shared || it.anonymous > Bytes{}) {
        memory.all += it.proportional;
      } else {
        Bytes& fullest = libraries[{it.file, it.offset}];
        fullest = std::max(fullest, it.resident);
      }
    }
  }
  for (const auto& [place, size] : libraries) memory.all += size;
  return memory;
}

}  // namespace gcsim::record
