// Stands in for libFuzzer in an ordinary build: runs each file, and every prefix of it, once.
#include <string>

#include "support/files.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size);

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    const std::string input = ackbridge::test::read_file(argv[index]);
    for (size_t size = 0; size <= input.size(); ++size) LLVMFuzzerTestOneInput(input.data(), size);
  }
  return argc > 1 ? 0 : 1;
}
