ackbridge_test(conformance_recovery_test NEEDS product puppet LINK ackbridge::test_sites)
