ackbridge_test(api_test LINK ackbridge::queue_api ackbridge::queue_store ackbridge::http ackbridge::json ackbridge::test_support)
