/* Fencing, receipts and takeover between two brokers, as docs/guarantee.md describes them.
 *
 * Each d_step is one atomic request to a broker. A process may pause anywhere for any time, so crashes,
 * freezes, lost replies and late requests need no steps of their own, and a takeover needs no lease.
 * Each WITHOUT_ switch takes out one safeguard; check.sh expects a counterexample for every one. */

#ifndef NAMES
#define NAMES 3
#endif
#ifndef INPUTS
#define INPUTS 1
#endif
#ifndef FAILOVERS
#define FAILOVERS 1
#endif

/* An input's owner is a name, counted from 1, or one of these. */
#define UNREAD 0
#define ACKED 255
#define bit_of(n) (1 << (n))

typedef Group {
  byte permits;  /* A set of names. */
  byte holders;
  byte owner[INPUTS];
  byte progress[NAMES + 1]
};

Group source;
Group replica;  /* What a failover falls back to. */
byte incarnation = 1;
byte names_used;

byte sink_permit[NAMES + 1];  /* The incarnation that it was given under, or 0. */
byte receipt[(NAMES + 1) * INPUTS];  /* The number of the name's receipt for the input, or 0. */
byte stored[INPUTS];
#define receipt_of(name, input) receipt[(name) * INPUTS + (input)]

hidden byte i, n;

inline copy(from, to) {
  to.permits = from.permits;
  to.holders = from.holders;
  for (i : 0 .. INPUTS - 1) { to.owner[i] = from.owner[i] }
  for (n : 1 .. NAMES) { to.progress[n] = from.progress[n] }
  skip
}

/* A failover ends every connection. */
#define connected (tenure == incarnation)
#define permitted (connected && (source.permits & bit_of(me)))

inline open_sink() {
  d_step {
#ifndef WITHOUT_INCARNATIONS
    for (n : 1 .. NAMES) { sink_permit[n] = (sink_permit[n] == tenure -> tenure : 0) }
#endif
    sink_permit[me] = tenure
  }
}

/* Progress comes from one broker and the receipts from the other, so these are two steps. */
inline load_open_receipts() {
  d_step { connected; for (n : 1 .. NAMES) { seen[n] = source.progress[n] }; skip }
  d_step {
    done = 0;
    for (n : 1 .. NAMES) {
#ifndef WITHOUT_RECEIPTS
      for (i : 0 .. INPUTS - 1) { done = done | (n != me && receipt_of(n, i) > seen[n] -> bit_of(i) : 0) }
#endif
      seen[n] = 0
    }
    skip
  }
}

inline adopt() {
  d_step {
    permitted;
    for (i : 0 .. INPUTS - 1) { source.owner[i] = (source.owner[i] == other -> me : source.owner[i]) }
    source.holders = source.holders & ~bit_of(other)
  }
}

inline take_over() {
  atomic {
    select (other : 1 .. NAMES);
    if
    :: other != me && connected && (source.holders & bit_of(other))
#ifndef WITHOUT_SOURCE_FENCE
       source.permits = source.permits & ~bit_of(other)
#endif
    :: else -> other = 0; goto idle
    fi
  }
#if defined(WITHOUT_SINK_FENCE)
  adopt();
#elif defined(WITHOUT_REVOKING_FIRST)
  adopt();
  sink_permit[other] = 0;
#else
  sink_permit[other] = 0;
  adopt();
#endif
  other = 0;
  load_open_receipts()
}

/* Adopted inputs come first, then new ones. */
inline read() {
  d_step {
    permitted;
    for (i : 0 .. INPUTS - 1) {
      if
      :: !handling && !(taken & bit_of(i)) && source.owner[i] == me -> handling = i + 1
      :: else
      fi
    }
    for (i : 0 .. INPUTS - 1) {
      if
      :: !handling && source.owner[i] == UNREAD -> source.owner[i] = me; handling = i + 1
      :: else
      fi
    }
    taken = taken | (handling -> bit_of(handling - 1) : 0)
  }
}

inline commit() {
  d_step {
    handling && !settling && (sink_permit[me] || (done & bit_of(handling - 1)));
    if
    :: done & bit_of(handling - 1)
    :: else ->
       number++;
       receipt_of(me, handling - 1) = number;
       stored[handling - 1]++;
       assert(stored[handling - 1] == 1)  /* Never twice. */
    fi;
    settling = handling;
    handling = 0
  }
}

inline settle() {
  d_step {
    settling && permitted;
    assert(stored[settling - 1] == 1);  /* Never acknowledged before it is stored. */
    source.owner[settling - 1] = ACKED;
    source.progress[me] = number;
    settling = 0
  }
}

active [NAMES] proctype consumer() {
  byte me = _pid + 1, tenure, other, number;
  byte handling, settling;  /* An input plus 1, or 0. The two stages overlap. */
  byte taken, done;         /* Sets of inputs. */
  byte seen[NAMES + 1];

  d_step {
    names_used == _pid;
    names_used++;
    source.permits = source.permits | bit_of(me);
    source.holders = source.holders | bit_of(me);
    tenure = incarnation
  }
  open_sink();
#ifndef WITHOUT_FIRST_LOOK
  load_open_receipts();
#endif
idle:
  do
  :: take_over()
  :: atomic { !handling && permitted; read() }
  :: commit()
  :: settle()
  od
}

/* The grace period is the promise that the replica has caught up. */
#ifdef WITHOUT_GRACE
#define closed(name, input) closed_at(source, name, input)
#else
#define closed(name, input) (closed_at(source, name, input) && closed_at(replica, name, input))
#endif
#define closed_at(group, name, input) \
  (receipt_of(name, input) <= group.progress[name] || (!sink_permit[name] && group.owner[input] == ACKED))

active proctype surroundings() {
  do
  :: d_step { incarnation <= FAILOVERS; copy(source, replica) }
  :: d_step { incarnation <= FAILOVERS; copy(replica, source); incarnation++ }
  :: d_step {  /* The janitor. */
       for (n : 1 .. NAMES) {
         for (i : 0 .. INPUTS - 1) { receipt_of(n, i) = (closed(n, i) -> 0 : receipt_of(n, i)) }
       }
       skip
     }
  :: d_step {  /* Never stranded: whoever owns an input can be taken over. */
       for (i : 0 .. INPUTS - 1) {
         assert(source.owner[i] == UNREAD || source.owner[i] == ACKED || (source.holders & bit_of(source.owner[i])))
       }
       skip
     }
  od
}
