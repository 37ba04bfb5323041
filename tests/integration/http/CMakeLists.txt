ackbridge_test(http_test LINK ackbridge::http ackbridge::test_support)
