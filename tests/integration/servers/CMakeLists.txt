# The suites again, on the oldest Redis and the newest Valkey that conda-forge has.
find_program(CONDA_TOOL NAMES micromamba mamba conda)
if(NOT CONDA_TOOL)
  message(WARNING "Redis 6.2 and Valkey will not be tested: they need micromamba, mamba or conda")
  return()
endif()

function(test_on_server name program)
  add_test(NAME ${name}_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${name}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name}_install PROPERTIES FIXTURES_SETUP ${name})
  # Left out for time: the directions that add nothing on Redis's side, and cases that mostly wait.
  set(directions "--subcase-exclude=queue,queue-queue,*remote*,queue-stream")
  add_test(NAME ${name}_redis COMMAND redis_test "--test-case-exclude=*silent server*,*must confirm*")
  add_test(NAME ${name}_brokers COMMAND conformance_brokers_test ${directions})
  add_test(NAME ${name}_routes COMMAND conformance_routes_test ${directions})
  set_tests_properties(${name}_redis ${name}_brokers ${name}_routes PROPERTIES TIMEOUT 600 FIXTURES_REQUIRED ${name}
                       ENVIRONMENT ACKBRIDGE_REDIS_SERVER=${PROJECT_SOURCE_DIR}/.deps/${name}/bin/${program})
endfunction()

test_on_server(oldest-redis redis-server)
test_on_server(valkey valkey-server)
