# Builds other than the usual one. `./dev` sets these.

set(ACKBRIDGE_SANITIZE "" CACHE STRING "`address`, which includes undefined behaviour, or `thread`")
if(ACKBRIDGE_SANITIZE)
  string(REPLACE address address,undefined sanitizers ${ACKBRIDGE_SANITIZE})
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  # Instrumented code makes GCC warn of what cannot happen.
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -w)
  add_link_options(-fsanitize=${sanitizers})
  # ThreadSanitizer crashes in the threads that glibc starts for getaddrinfo_a().
  add_compile_options(-UCPPHTTPLIB_USE_NON_BLOCKING_GETADDRINFO)
endif()

set(ACKBRIDGE_RUNTIME_ROOT "" CACHE PATH "Where the chroot that builds is, seen from outside")
if(ACKBRIDGE_RUNTIME_ROOT)
  # With the root's loader and libraries, the programs also run on the older system outside.
  set(libraries ${ACKBRIDGE_RUNTIME_ROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  file(GLOB loader ${libraries}/ld-linux*.so.*)
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--dynamic-linker=${loader},-rpath,${libraries},--disable-new-dtags")
endif()
