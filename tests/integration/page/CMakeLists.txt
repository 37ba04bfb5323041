ackbridge_test(page_test NEEDS product puppet LINK ackbridge::test_sites)
ackbridge_needs_programs(page_test chromium node)
