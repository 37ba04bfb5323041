find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(faults ${sources})
target_compile_options(faults PRIVATE -O0)
target_link_libraries(faults PRIVATE checker CLI11::CLI11)
add_dependencies(faults product puppet wrong_clock)

add_test(NAME faults_slice COMMAND faults --seed 1 --minutes 2 --rate 5000 --per-round 8 --jobs 2)

# Each must end in a loss or a duplicate, which usually takes one round.
function(expect_violation safeguard direction fault)
  add_test(NAME faults_without_${safeguard}_${direction}
           COMMAND faults --seed 1 --rate 2000 --per-round 3 --without ${safeguard} --direction ${direction} --fault ${fault})
endfunction()
foreach(direction stream-stream queue-queue stream-to-queue queue-to-stream)
  expect_violation(fence ${direction} kill-late)
endforeach()
expect_violation(receipts stream-to-queue kill-at-step)
expect_violation(receipts queue-to-stream kill-at-step)
expect_violation(guard stream-stream wrong-type)
