SELECT migrations, functions FROM ackbridge.version
