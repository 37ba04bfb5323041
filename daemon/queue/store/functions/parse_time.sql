-- An ISO 8601 time, in UTC unless it says otherwise. PostgreSQL alone would also take `yesterday`.
CREATE OR REPLACE FUNCTION ackbridge.parse_time(p_what text, p_text text) RETURNS timestamptz
LANGUAGE plpgsql STABLE SET timezone = 'UTC' AS $$
BEGIN
  IF p_text !~ '^\d{4}-?\d\d-?\d\d' THEN RAISE invalid_datetime_format; END IF;
  RETURN p_text::timestamptz;
EXCEPTION WHEN data_exception THEN
  RAISE '% must be an ISO 8601 time, such as 2026-03-01T10:00:00Z', p_what USING ERRCODE = 'AB002';
END $$;
