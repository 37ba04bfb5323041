ackbridge_test(redis_test LINK ackbridge::redis ackbridge::test_support)
