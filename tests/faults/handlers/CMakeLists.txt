ackbridge_test(faults_handlers_test NEEDS product puppet LINK ackbridge::test_sites)
