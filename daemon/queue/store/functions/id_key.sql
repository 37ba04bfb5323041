-- An id as it is indexed. Its length comes first, so that `order-10` sorts after `order-9`. A long one, which
-- might not fit an index entry, becomes a digest that sorts before all the others.
CREATE OR REPLACE FUNCTION ackbridge.id_key(p_id text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN octet_length(p_id) <= 95 THEN chr(32 + octet_length(p_id)) || p_id
              ELSE chr(31) || encode(sha256(convert_to(p_id, 'UTF8')), 'base64') END
$$;
