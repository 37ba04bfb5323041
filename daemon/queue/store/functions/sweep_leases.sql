-- Forgets the leases that no cursor has any more, or that have expired.
CREATE OR REPLACE FUNCTION ackbridge.sweep_leases() RETURNS void
LANGUAGE sql SET jit = off AS $$
  SELECT ackbridge.skip_flush();
  DELETE FROM ackbridge.leases l
  WHERE (SELECT true FROM unnest(l.partition_ids) u(id)
         WHERE (SELECT c.lease = l.id AND c.expires_at > now() - interval '1min' FROM ackbridge.cursors c
                WHERE c.group_id = l.group_id AND c.partition_id = u.id) LIMIT 1) IS NULL;
$$;
