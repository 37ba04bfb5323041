# Some builds of libstdc++, conda's among them, time their waits by the wall clock unless told of this call.
add_compile_definitions(_GLIBCXX_USE_PTHREAD_COND_CLOCKWAIT=1)
ackbridge_add_subdirectories()
