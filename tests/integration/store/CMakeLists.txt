ackbridge_test(store_test LINK ackbridge::queue_store ackbridge::test_support)

add_test(NAME store_pgbouncer COMMAND store_test --no-skip --test-case=*PgBouncer*)
set_tests_properties(store_pgbouncer PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
ackbridge_needs_programs(store_pgbouncer pgbouncer)
