-- The functions lock first and look afterwards, which needs a new snapshot for each statement.
SET default_transaction_isolation = 'read committed'
