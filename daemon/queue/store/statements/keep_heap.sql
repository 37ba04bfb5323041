-- A large call makes the server copy its payloads several times, and glibc gives that memory back to the kernel
-- after each. Once a process has freed one block of 16 MiB, glibc keeps up to twice that (see M_MMAP_THRESHOLD
-- in mallopt(3)), which saves the page faults of every later call.
SELECT octet_length(repeat(repeat('x', 4096), 4096))
