ackbridge_test(conformance_brokers_test NEEDS product
               LINK ackbridge::test_sites ackbridge::config ackbridge::redis ackbridge::queue_remote ackbridge::queue_store)
