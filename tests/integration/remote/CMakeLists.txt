ackbridge_test(remote_test NEEDS product puppet LINK ackbridge::test_sites)
