#include "runtimes/ocaml/guest/vm/file_symbols.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::ocaml {
namespace {

std::span<char> map_executable() {
  const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return start == MAP_FAILED ? std::span<char>() : std::span(static_cast<char*>(start), size);
}

class SymbolTable final : public UnexportedSymbols {
 public:
  // `kind` is the type of a section.
  SymbolTable(std::span<const char> image, Elf64_Word kind) : image_(image) {
    const std::span header = parts<Elf64_Ehdr>(0, 1);
    if (header.empty()) return;
    const std::span sections = parts<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum);
    for (const Elf64_Shdr& it : sections) {
      if (it.sh_type != kind || it.sh_link >= sections.size()) continue;
      names_ = parts<char>(sections[it.sh_link].sh_offset, sections[it.sh_link].sh_size);
      if (names_.empty() || names_.back() != 0) continue;
      symbols_ = parts<Elf64_Sym>(it.sh_offset, it.sh_size / sizeof(Elf64_Sym));
    }
    for (const Elf64_Sym& it : symbols_) {
      if (ELF64_ST_BIND(it.st_info) != STB_LOCAL && may_be_looked_up(name_of(it)))
        wanted_.push_back(&it);
    }
    const auto take_first = [](dl_phdr_info* it, std::size_t, void* to) {
      *static_cast<dl_phdr_info*>(to) = *it;
      return 1;
    };
    dl_iterate_phdr(take_first, &executable_);
  }

  [[nodiscard]] void* find(std::string_view name) const override {
    const auto found =
        std::ranges::find(wanted_, name, [&](const Elf64_Sym* it) { return name_of(*it); });
    if (found == wanted_.end()) return nullptr;
    const bool is_thread_local = ELF64_ST_TYPE((*found)->st_info) == STT_TLS;
    return reinterpret_cast<void*>(
        (*found)->st_value + (is_thread_local
                                  ? reinterpret_cast<std::uintptr_t>(executable_.dlpi_tls_data)
                                  : executable_.dlpi_addr));
  }

  [[nodiscard]] std::size_t size_of(const void* function) const override {
    const std::uintptr_t value = reinterpret_cast<std::uintptr_t>(function) - executable_.dlpi_addr;
    const auto found = std::ranges::find_if(wanted_, [&](const Elf64_Sym* it) {
      return it->st_value == value && ELF64_ST_TYPE(it->st_info) == STT_FUNC;
    });
    return found == wanted_.end() ? 0 : (*found)->st_size;
  }

  struct Function {
    std::uintptr_t start;
    std::uintptr_t end;
    const char* name;
  };

  // In order of address.
  [[nodiscard]] std::vector<Function> functions() const {
    std::vector<Function> all;
    for (const Elf64_Sym& it : symbols_) {
      const std::uintptr_t start = executable_.dlpi_addr + it.st_value;
      if (ELF64_ST_TYPE(it.st_info) == STT_FUNC && it.st_size > 0)
        all.push_back({start, start + it.st_size, name_of(it)});
    }
    std::ranges::sort(all, {}, &Function::start);
    forget_pages();
    return all;
  }

  // Or they would count as the program's memory.
  void forget_pages() const {
    madvise(const_cast<char*>(image_.data()), image_.size(), MADV_DONTNEED);
  }

 private:
  // The runtime's own, and the standard library's modules.
  static bool may_be_looked_up(std::string_view name) {
    constexpr std::string_view library = "camlStdlib__";
    return name.starts_with("caml_") || name.starts_with("Caml_") ||
           (name.starts_with(library) &&
            name.find_first_of("_.$", library.size()) == std::string_view::npos);
  }

  [[nodiscard]] const char* name_of(const Elf64_Sym& symbol) const {
    return symbol.st_name < names_.size() && symbol.st_shndx != SHN_UNDEF ? &names_[symbol.st_name]
                                                                          : "";
  }

  // Empty unless they lie within the file.
  template <class Part>
  [[nodiscard]] std::span<const Part> parts(std::size_t offset, std::size_t count) const {
    if (offset > image_.size() || count > (image_.size() - offset) / sizeof(Part)) return {};
    return {reinterpret_cast<const Part*>(image_.data() + offset), count};
  }

  std::span<const char> image_;
  std::span<const Elf64_Sym> symbols_;
  std::span<const char> names_;
  std::vector<const Elf64_Sym*> wanted_;
  dl_phdr_info executable_{};
};

// Never destroyed: the program may still allocate while the process exits.
const SymbolTable* file_symbols = nullptr;

// Null unless OCaml's runtime is in it. If the loader was run by name, the file is the loader's.
const SymbolTable* read_table(Elf64_Word kind) {
  const std::span<char> image = map_executable();
  if (image.empty()) return nullptr;
  if (const SymbolTable table(image, kind); table.find("caml_alloc_shr") != nullptr) {
    table.forget_pages();
    return new SymbolTable(table);
  }
  munmap(image.data(), image.size());
  return nullptr;
}

const std::vector<SymbolTable::Function>& executable_s_functions() {
  static const SymbolTable* const table =
      file_symbols != nullptr ? file_symbols : read_table(SHT_DYNSYM);
  using Functions = std::vector<SymbolTable::Function>;
  static const auto* const all = new Functions(table != nullptr ? table->functions() : Functions());
  return *all;
}

}  // namespace

void use_file_symbols() {
  file_symbols = read_table(SHT_SYMTAB);
  if (file_symbols != nullptr) unexported_symbols = file_symbols;
}

// dladdr goes through every symbol, so it serves only for plug-ins.
const char* function_at(const void* address) {
  const auto& all = executable_s_functions();
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  if (!all.empty() && at >= all.front().start && at < all.back().end) {
    const auto& before = std::ranges::upper_bound(all, at, {}, &SymbolTable::Function::start)[-1];
    return at < before.end ? before.name : nullptr;
  }
  Dl_info symbol{};
  return dladdr(address, &symbol) != 0 ? symbol.dli_sname : nullptr;
}

}  // namespace gcsim::record::ocaml
