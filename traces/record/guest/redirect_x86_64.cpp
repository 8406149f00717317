// The function's first five bytes become a jump to a stub nearby, which jumps on to the
// replacement. The instructions that were overwritten move to the stub, followed by a jump back.
#include <Zydis/Zydis.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "traces/record/guest/redirect.hpp"

namespace gcsim::record {
namespace {

using Code = std::uint8_t*;

constexpr std::size_t page = 4096;
constexpr std::size_t jump_size = 5;
constexpr std::size_t stub_size = 96;
constexpr std::uintptr_t reach = std::uintptr_t{1} << 30;  // well within a 32-bit displacement

std::uintptr_t address(const void* code) { return reinterpret_cast<std::uintptr_t>(code); }

struct Instruction {
  ZydisDecodedInstruction decoded;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
  Code at;

  bool decode(Code code) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    at = code;
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                               &decoded, operands.data()));
  }

  // The address that an operand names relative to the instruction, or zero.
  [[nodiscard]] ZyanU64 target(std::size_t operand) const {
    const ZydisDecodedOperand& it = operands[operand];
    const bool relative =
        (it.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && it.imm.is_relative != 0) ||
        (it.type == ZYDIS_OPERAND_TYPE_MEMORY && it.mem.base == ZYDIS_REGISTER_RIP);
    ZyanU64 result = 0;
    if (relative) ZydisCalcAbsoluteAddress(&decoded, &it, address(at), &result);
    return result;
  }

  // Returns the end of the copy, or null.
  Code move_to(Code destination) const {
    if ((decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE) == 0) {
      return static_cast<Code>(mempcpy(destination, at, decoded.length));
    }
    ZydisEncoderRequest request;
    if (!ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
            &decoded, operands.data(), decoded.operand_count_visible, &request))) {
      return nullptr;
    }
    request.branch_type = ZYDIS_BRANCH_TYPE_NONE;
    request.branch_width = ZYDIS_BRANCH_WIDTH_NONE;
    for (std::size_t i = 0; i < request.operand_count; ++i) {
      if (target(i) == 0) continue;
      request.operands[i].imm.u = target(i);
      request.operands[i].mem.displacement = static_cast<ZyanI64>(target(i));
    }
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;
    const ZyanStatus status =
        ZydisEncoderEncodeInstructionAbsolute(&request, destination, &length, address(destination));
    return ZYAN_SUCCESS(status) ? destination + length : nullptr;
  }
};

std::size_t size_of_function(Code function) {
  Dl_info info;
  ElfW(Sym)* symbol = nullptr;
  if (dladdr1(function, &info, reinterpret_cast<void**>(&symbol), RTLD_DL_SYMENT) != 0 &&
      symbol != nullptr)
    return symbol->st_size;
  return unexported_symbols == nullptr ? 0 : unexported_symbols->size_of(function);
}

// The jump must overwrite only this function or padding, and nothing may branch into it.
bool has_room_for_jump(Code function) {
  const std::size_t size = size_of_function(function);
  if (size == 0) return false;
  Code end = function + size;
  Instruction instruction{};
  for (Code at = function; at < end || at < function + jump_size;
       at += instruction.decoded.length) {
    if (!instruction.decode(at)) return false;
    if (at >= end && instruction.decoded.mnemonic != ZYDIS_MNEMONIC_NOP) return false;
    const ZyanU64 target = instruction.decoded.operand_count > 0 ? instruction.target(0) : 0;
    if (target > address(function) && target < address(function + jump_size)) return false;
  }
  return true;
}

// Below the executable, where it is not in the way of the growing C heap.
Code new_stub(Code function) {
  static Code next = nullptr;
  if (next == nullptr || address(function) - address(next) > reach ||
      address(next) % page + stub_size >= page) {
    next = nullptr;
    constexpr std::uintptr_t step = 1 << 18;
    for (std::uintptr_t hint = address(function) / step * step;
         next == nullptr && hint > 0 && address(function) - hint < reach; hint -= step) {
      void* got = mmap(reinterpret_cast<void*>(hint), page, PROT_READ | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
      if (address(got) == hint) next = static_cast<Code>(got);
    }
    if (next == nullptr) return nullptr;
  }
  next += stub_size;
  return next - stub_size;
}

bool set_writable(Code code, std::size_t size, bool writable) {
  const std::size_t offset = address(code) % page;
  return mprotect(code - offset, offset + size,
                  PROT_READ | PROT_EXEC | (writable ? PROT_WRITE : 0)) == 0;
}

std::vector<std::uint8_t> jump_from(const std::uint8_t* at, const std::uint8_t* target) {
  const auto displacement = static_cast<std::int32_t>(target - (at + jump_size));
  std::vector<std::uint8_t> jump(jump_size, 0xe9);
  std::memcpy(&jump[1], &displacement, sizeof displacement);
  return jump;
}

bool overwrite(Code at, const std::vector<std::uint8_t>& code) {
  if (!set_writable(at, code.size(), true)) return false;
  std::ranges::copy(code, at);
  set_writable(at, code.size(), false);
  return true;
}

Code write_far_jump(Code at, void* target) {
  constexpr std::array<std::uint8_t, 6> jump_through_next_word{0xff, 0x25, 0, 0, 0, 0};
  at = static_cast<Code>(mempcpy(at, jump_through_next_word.data(), jump_through_next_word.size()));
  return static_cast<Code>(mempcpy(at, &target, sizeof target));
}

bool move_prologue(Code function, Code destination) {
  Instruction instruction{};
  Code at = function;
  for (; at < function + jump_size; at += instruction.decoded.length) {
    destination = instruction.decode(at) ? instruction.move_to(destination) : nullptr;
    if (destination == nullptr) return false;
  }
  std::ranges::copy(jump_from(destination, at), destination);
  return true;
}

}  // namespace

bool Switchboard::turn(bool on) const {
  return std::ranges::all_of(
      patches_, [&](const Patch& it) { return overwrite(it.at, on ? it.on : it.off); });
}

void* redirect(void* function, void* replacement, Switchboard* board) {
  auto* entry = static_cast<Code>(function);
  Code stub = has_room_for_jump(entry) ? new_stub(entry) : nullptr;
  if (stub == nullptr || !set_writable(stub, stub_size, true)) return nullptr;
  Code moved = write_far_jump(stub, replacement);
  const bool movable = move_prologue(entry, moved);
  set_writable(stub, stub_size, false);
  if (!movable) return nullptr;
  if (board == nullptr) return overwrite(entry, jump_from(entry, stub)) ? moved : nullptr;
  board->add({entry, jump_from(entry, stub), {entry, entry + jump_size}});
  return moved;
}

}  // namespace gcsim::record
