ackbridge_test(route_unit_test LINK ackbridge::route)
