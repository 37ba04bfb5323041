ackbridge_test(http_test LINK ackbridge::config ackbridge::json ackbridge::http ackbridge::test_support)
