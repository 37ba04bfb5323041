#!/usr/bin/env bash
# usage: ./dev exec tests/fuzz/run.sh [SECONDS [TARGET...]]
# Fuzzes each target under AddressSanitizer and UBSan. The corpus grows in build/fuzz/corpus. An input that
# fails is saved in build/fuzz; once it is fixed, add it to seeds/.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."
seconds=${1:-600}
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || mapfile -t targets < <(ls tests/fuzz/seeds)

flags="-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -w"
[[ -f build/fuzz/build.ninja ]] ||
  cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$TOOLS" -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS="$flags" -DACKBRIDGE_LIBFUZZER=ON
cmake --build build/fuzz --parallel "${JOBS:-$(nproc)}" --target fuzz

for target in "${targets[@]}"; do
  mkdir -p "build/fuzz/corpus/$target"
  FUZZ_TARGET=$target build/fuzz/tests/fuzz/fuzz -max_total_time="$seconds" -max_len=4096 -timeout=60 \
    -print_final_stats=1 -artifact_prefix="build/fuzz/$target-" "build/fuzz/corpus/$target" "tests/fuzz/seeds/$target"
done
