add_library(wrong_clock MODULE wrong_clock.c)
# It is called before a sanitizer has started.
target_compile_options(wrong_clock PRIVATE -fno-sanitize=all)
