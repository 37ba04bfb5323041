-- One entry of a segment's list, counted from 0. NULL if it is empty.
CREATE OR REPLACE FUNCTION ackbridge.item_at(p_list text, p_index bigint) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
  SELECT nullif(split_part(p_list COLLATE "C", chr(30), p_index::int + 1), '') COLLATE "default"
$$;
