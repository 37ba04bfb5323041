-- Truncating would lock out every writer. The name comes from tables_to_vacuum(), quoted.
VACUUM (SKIP_LOCKED, TRUNCATE false, INDEX_CLEANUP on) {}
