#include "plugin/elf_image.h"

#include <link.h>

#include <cstring>
#include <string_view>

// The linker's name for this program's own header.
extern "C" const ElfW(Ehdr) __ehdr_start;  // NOLINT(bugprone-reserved-identifier)

namespace ackbridge::plugin {
namespace {

bool holds(std::span<const char> image, size_t offset, size_t size) {
  return offset <= image.size() && size <= image.size() - offset;
}

template <class T>
T read(std::span<const char> image, size_t offset, size_t index = 0) {
  T value;
  std::memcpy(&value, &image[offset + index * sizeof(T)], sizeof(T));
  return value;
}

void weaken_unique_symbols(std::span<char> table) {
  for (size_t index = 0; index < table.size() / sizeof(ElfW(Sym)); ++index) {
    auto symbol = read<ElfW(Sym)>(table, 0, index);
    if (ELF64_ST_BIND(symbol.st_info) != STB_GNU_UNIQUE) continue;
    symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
    std::memcpy(&table[index * sizeof symbol], &symbol, sizeof symbol);
  }
}

}  // namespace

Status prepare_elf_image(std::span<char> image) {
  const auto incomplete = [&] {
    return fail(Fault::config, "it is incomplete ({} bytes), as if it were still being copied", image.size());
  };
  if (!std::string_view(ELFMAG).starts_with(std::string_view(image).substr(0, SELFMAG))) {
    return fail(Fault::config, "it is not a shared object");
  }
  if (!holds(image, 0, sizeof(ElfW(Ehdr)))) return incomplete();
  const auto header = read<ElfW(Ehdr)>(image, 0);
  if (header.e_machine != __ehdr_start.e_machine ||
      header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS]) {
    return fail(Fault::config, "it was built for another kind of processor");
  }
  if (header.e_type != ET_DYN)
    return fail(Fault::config, "it is not a shared object; link it with `-shared`");

  if (!holds(image, header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr))) ||
      !holds(image, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)))) {
    return incomplete();
  }
  for (size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = read<ElfW(Phdr)>(image, header.e_phoff, index);
    if (!holds(image, segment.p_offset, segment.p_filesz)) return incomplete();
  }
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = read<ElfW(Shdr)>(image, header.e_shoff, index);
    // The sections are listed last, so a copy that set its size first still has zeros here.
    if (index > 0 && index == header.e_shstrndx && section.sh_type != SHT_STRTAB) return incomplete();
    if (section.sh_type != SHT_DYNSYM) continue;
    if (!holds(image, section.sh_offset, section.sh_size)) return incomplete();
    weaken_unique_symbols(image.subspan(section.sh_offset, section.sh_size));
  }
  return {};
}

}  // namespace ackbridge::plugin
