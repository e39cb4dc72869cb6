# Short names for C's integer types, and for pointers to them.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int32_t i32
ctypedef int64_t i64
ctypedef Py_ssize_t isize

ctypedef u8* u8p
ctypedef u16* u16p
ctypedef u32* u32p
ctypedef u64* u64p
ctypedef i64* i64p
