-- Makes sure that the stream of replays is there.
require('replays').create()
return 1
