ackbridge_test(payload_test LINK ackbridge::queue_payload ackbridge::json)
