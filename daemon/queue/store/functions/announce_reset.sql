-- Tells every daemon to read the queue's state afresh.
CREATE OR REPLACE FUNCTION ackbridge.announce_reset(p_queue bigint) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO ackbridge.feed (origin, changes)
  VALUES (0, ARRAY[(p_queue, NULL, NULL, NULL, NULL, NULL)::ackbridge.change])
$$;
