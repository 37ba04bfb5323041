SELECT (SELECT count(*) FROM (SELECT name FROM ackbridge.holders UNION SELECT name FROM ackbridge.progress) names),
       (SELECT count(*) FROM ackbridge.permits),
       (SELECT count(*) FROM ackbridge.receipts);
