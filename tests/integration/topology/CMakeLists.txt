ackbridge_test(topology_test NEEDS product puppet LINK ackbridge::test_sites)
