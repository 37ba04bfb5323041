// What each fault does, as Fault::strike. faults.cpp describes them.
#pragma once

#include "faults/runner/aim.h"

namespace ackbridge::faults {

// daemon_faults.cpp
bool kill(Strike& strike);
bool terminate(Strike& strike);
bool reload(Strike& strike);
bool kill_at_step(Strike& strike);
bool kill_with_late_request(Strike& strike);
bool stay_down(Strike& strike);
bool freeze(Strike& strike);
bool freeze_and_lose_successor(Strike& strike);
bool wrong_clock(Strike& strike);

// link_faults.cpp
bool drop_reply(Strike& strike);
bool cut_request(Strike& strike);
bool late_request(Strike& strike);
bool stall_request(Strike& strike);
bool cut_links(Strike& strike);
bool stall_links(Strike& strike);

// server_faults.cpp
bool restart_redis(Strike& strike);
bool crash_postgres(Strike& strike);
bool kill_far_daemon(Strike& strike);
bool fail_over(Strike& strike);
bool fill_redis(Strike& strike);

// data_faults.cpp
bool wrong_type(Strike& strike);
bool edit_destination(Strike& strike);
bool remake_stream(Strike& strike);

}  // namespace ackbridge::faults
