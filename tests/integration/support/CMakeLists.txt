ackbridge_test(support_test LINK ackbridge::test_support)
