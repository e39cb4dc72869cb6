# The processor's vectors of bytes, under one set of names: AVX2, SSE4 or Arm's NEON.
#
# A module that cimports this file is built twice on x86-64, and `native.wide` chooses a build.
# A Vector has WIDTH bytes, and a Vector16 always has 16. No load or store needs alignment.

from tokenry.native.types cimport u8, u32, u64

cdef extern from * nogil:
    """
    #if defined(__aarch64__) || defined(_M_ARM64)
    #include <arm_neon.h>
    #define Vector uint8x16_t
    #define Vector16 uint8x16_t
    #define v16_load(p) vld1q_u8((const uint8_t*)(p))
    #define v16_store(p, v) vst1q_u8((uint8_t*)(p), v)
    #define v16_and vandq_u8
    #define v16_or vorrq_u8
    #define v16_differ(a, b) (vmaxvq_u32(vreinterpretq_u32_u8(veorq_u8(a, b))) != 0)
    #define v16_low(v) vgetq_lane_u64(vreinterpretq_u64_u8(v), 0)
    #define v16_high(v) vgetq_lane_u64(vreinterpretq_u64_u8(v), 1)
    #define v_load v16_load
    #define v_store v16_store
    #define v_and v16_and
    #define v_or v16_or
    #define v_xor veorq_u8
    #define v_add vaddq_u8
    #define v_equal vceqq_u8
    #define v_splat vdupq_n_u8
    #define v_add32(a, b) vreinterpretq_u8_u32(vaddq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b)))
    #define v_splat32(n) vreinterpretq_u8_u32(vdupq_n_u32(n))
    #define v_min32(a, b) vreinterpretq_u8_u32(vminq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b)))
    #define v_least32(v) vminvq_u32(vreinterpretq_u32_u8(v))
    #define v_shuffle(t, v) vqtbl1q_u8(t, vandq_u8(v, vdupq_n_u8(0x8F)))
    #define v_shift_in(a, b) vextq_u8(a, b, 15)
    #define v_half_bits(v) (uint32_t)vaddv_u8(vshl_u8(vshr_n_u8(v, 7), vcreate_s8(0x0706050403020100)))
    #define v_high_bits(v) (v_half_bits(vget_low_u8(v)) | v_half_bits(vget_high_u8(v)) << 8)
    #define v_narrow16(a, b) vreinterpretq_u8_s8(vqmovn_high_s16(vqmovn_s16(vreinterpretq_s16_u8(a)), vreinterpretq_s16_u8(b)))
    #define v_narrow32(a, b) vreinterpretq_u8_s16(vqmovn_high_s32(vqmovn_s32(vreinterpretq_s32_u8(a)), vreinterpretq_s32_u8(b)))
    #else
    #include <immintrin.h>
    #define Vector16 __m128i
    #define v16_load(p) _mm_loadu_si128((const __m128i*)(p))
    #define v16_store(p, v) _mm_storeu_si128((__m128i*)(p), v)
    #define v16_and _mm_and_si128
    #define v16_or _mm_or_si128
    #define v16_differ(a, b) (_mm_movemask_epi8(_mm_cmpeq_epi8(a, b)) != 0xFFFF)
    #define v16_low _mm_cvtsi128_si64
    #define v16_high(v) _mm_extract_epi64(v, 1)
    #define v16_min_across(v, order) _mm_min_epu32(v, _mm_shuffle_epi32(v, order))
    #define v16_least32(v) (uint32_t)_mm_cvtsi128_si32(v16_min_across(v16_min_across(v, 0x4E), 0xB1))
    #ifdef __AVX2__
    #define Vector __m256i
    #define X86(name) _mm256_##name
    #define X86_WHOLE(name) _mm256_##name##_si256
    #define in_order(v) _mm256_permute4x64_epi64(v, 0xD8)
    #define v_shift_in(a, b) _mm256_alignr_epi8(b, _mm256_permute2x128_si256(a, b, 0x21), 15)
    #define v_least32(v) v16_least32(_mm_min_epu32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1)))
    #else
    #define Vector __m128i
    #define X86(name) _mm_##name
    #define X86_WHOLE(name) _mm_##name##_si128
    #define in_order(v) (v)
    #define v_shift_in(a, b) _mm_alignr_epi8(b, a, 15)
    #define v_least32 v16_least32
    #endif
    #define v_load(p) X86_WHOLE(loadu)((const Vector*)(p))
    #define v_store(p, v) X86_WHOLE(storeu)((Vector*)(p), v)
    #define v_and X86_WHOLE(and)
    #define v_or X86_WHOLE(or)
    #define v_xor X86_WHOLE(xor)
    #define v_add X86(add_epi8)
    #define v_equal X86(cmpeq_epi8)
    #define v_add32 X86(add_epi32)
    #define v_splat32 X86(set1_epi32)
    #define v_min32 X86(min_epu32)
    #define v_splat X86(set1_epi8)
    #define v_shuffle X86(shuffle_epi8)
    #define v_high_bits (uint32_t)X86(movemask_epi8)
    #define v_narrow16(a, b) in_order(X86(packs_epi16)(a, b))
    #define v_narrow32(a, b) in_order(X86(packs_epi32)(a, b))
    #endif
    #define WIDTH ((Py_ssize_t)sizeof(Vector))
    """
    ctypedef struct Vector:
        pass
    ctypedef struct Vector16:
        pass
    const Py_ssize_t WIDTH

    Vector16 v16_load(const void* source)
    void v16_store(void* target, Vector16 v)
    Vector16 v16_and(Vector16 a, Vector16 b)
    Vector16 v16_or(Vector16 a, Vector16 b)
    bint v16_differ(Vector16 a, Vector16 b)
    u64 v16_low(Vector16 v)  # the first eight bytes
    u64 v16_high(Vector16 v)

    Vector v_load(const void* source)
    void v_store(void* target, Vector v)
    Vector v_splat(u8 byte)
    Vector v_and(Vector a, Vector b)
    Vector v_or(Vector a, Vector b)
    Vector v_xor(Vector a, Vector b)
    Vector v_add(Vector a, Vector b)  # each byte by itself, wrapping round
    Vector v_equal(Vector a, Vector b)  # 0xFF where the bytes are equal, and else 0
    # For each byte `i`: 0 if its high bit is set, and else `table[i % 16]`. The table's 16 bytes
    # are repeated to fill its vector.
    Vector v_shuffle(Vector table, Vector indexes)
    Vector v_shift_in(Vector a, Vector b)  # the last byte of `a`, and then all of `b` but its last
    u32 v_high_bits(Vector v)  # bit n is the high bit of byte n
    Vector v_splat32(u32 number)
    Vector v_add32(Vector a, Vector b)
    Vector v_min32(Vector a, Vector b)  # the lesser of each two unsigned 32-bit numbers
    u32 v_least32(Vector v)  # the least of a vector's
    # The signed 16-bit or 32-bit numbers of `a` and then of `b`, each clamped to half its size.
    Vector v_narrow16(Vector a, Vector b)
    Vector v_narrow32(Vector a, Vector b)
