-- An id may be longer than an index entry. No id holds chr(31), so a digest cannot pass for one.
CREATE OR REPLACE FUNCTION ackbridge.id_key(p_id text) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN octet_length(p_id) <= 100 THEN p_id
              ELSE chr(31) || encode(sha256(convert_to(p_id, 'UTF8')), 'base64') END
$$;
