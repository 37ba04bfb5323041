-- The entries of a segment's list from `p_from` up to `p_to`, counted from 0.
CREATE OR REPLACE FUNCTION ackbridge.items_between(p_list text, p_from bigint, p_to bigint) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN p_to = p_from + 1 THEN ackbridge.item_at(p_list, p_from)
              ELSE array_to_string((string_to_array(p_list COLLATE "C", chr(30)))[p_from + 1:p_to], chr(30)) COLLATE "default" END
$$;
