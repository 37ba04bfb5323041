ackbridge_test(conformance_routes_test NEEDS product puppet LINK ackbridge::test_sites)
