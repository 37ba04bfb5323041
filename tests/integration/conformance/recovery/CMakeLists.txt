ackbridge_test(conformance_recovery_test NEEDS product puppet wrong_clock LINK ackbridge::test_sites)
