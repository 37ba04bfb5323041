ackbridge_library(test_sites PUBLIC ackbridge::test_daemon)
ackbridge_embed(ackbridge_test_sites support/sites/sql.h ackbridge::test::sql *.sql)
target_compile_options(ackbridge_test_sites PRIVATE -O1)
