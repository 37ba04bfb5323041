ackbridge_test(outbox_example_test NEEDS product LINK ackbridge::test_daemon)
