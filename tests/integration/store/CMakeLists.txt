ackbridge_test(store_test LINK ackbridge::queue_store ackbridge::test_support)
