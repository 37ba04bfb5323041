-- Ends the permit and lock of ARGV[3].
require('members').revoke(ARGV[3])
return 1
