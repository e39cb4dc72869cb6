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
    #define v16_same(a, b) (uint32_t)(vminvq_u32(vceqq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b))) >> 16)
    #define as_s16(v) vreinterpretq_s16_u8(v)
    #define as_u32(v) vreinterpretq_u32_u8(v)
    #define v_products16(a, b) vreinterpretq_u8_s32(vpaddq_s32(vmull_s16(vget_low_s16(as_s16(a)), vget_low_s16(as_s16(b))), vmull_high_s16(as_s16(a), as_s16(b))))
    #define v_pair_sums32(a, b) vreinterpretq_u8_u32(vpaddq_u32(as_u32(a), as_u32(b)))
    #define v_multiply32(a, b) vreinterpretq_u8_u32(vmulq_u32(as_u32(a), as_u32(b)))
    #define v_shift_down32(v, n) vreinterpretq_u8_u32(vshlq_u32(as_u32(v), vdupq_n_s32(-(n))))
    #define v_first32(v) vgetq_lane_u32(as_u32(v), 0)
    #define v_widen(v) (v)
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
    #define v16_same(a, b) (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(a, b))
    #define v16_min_across(v, order) _mm_min_epu32(v, _mm_shuffle_epi32(v, order))
    #define v16_least32(v) (uint32_t)_mm_cvtsi128_si32(v16_min_across(v16_min_across(v, 0x4E), 0xB1))
    #ifdef __AVX2__
    #define Vector __m256i
    #define X86(name) _mm256_##name
    #define X86_WHOLE(name) _mm256_##name##_si256
    #define in_order(v) _mm256_permute4x64_epi64(v, 0xD8)
    #define v_least32(v) v16_least32(_mm_min_epu32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1)))
    #define v_widen _mm256_broadcastsi128_si256
    #define v_first32(v) (uint32_t)_mm_cvtsi128_si32(_mm256_castsi256_si128(v))
    #else
    #define Vector __m128i
    #define v_widen(v) (v)
    #define v_first32 (uint32_t)_mm_cvtsi128_si32
    #define X86(name) _mm_##name
    #define X86_WHOLE(name) _mm_##name##_si128
    #define in_order(v) (v)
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
    #define v_products16 X86(madd_epi16)
    #define v_pair_sums32(a, b) in_order(X86(hadd_epi32)(a, b))
    #define v_multiply32 X86(mullo_epi32)
    #define v_shift_down32(v, n) X86(srl_epi32)(v, _mm_cvtsi32_si128(n))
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
    u32 v16_same(Vector16 a, Vector16 b)  # 0xFFFF if they are equal, and else less
    Vector v_widen(Vector16 v)  # repeated to fill a Vector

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
    u32 v_high_bits(Vector v)  # bit n is the high bit of byte n
    Vector v_splat32(u32 number)
    Vector v_add32(Vector a, Vector b)
    Vector v_multiply32(Vector a, Vector b)
    Vector v_shift_down32(Vector v, int bits)
    u32 v_first32(Vector v)
    # The products of signed 16-bit numbers, with each two neighbours added up in 32 bits.
    Vector v_products16(Vector a, Vector b)
    Vector v_pair_sums32(Vector a, Vector b)  # of each two neighbours in `a`, and then in `b`
    Vector v_min32(Vector a, Vector b)  # the lesser of each two unsigned 32-bit numbers
    u32 v_least32(Vector v)  # the least of a vector's
    # The signed 16-bit or 32-bit numbers of `a` and then of `b`, each clamped to half its size.
    Vector v_narrow16(Vector a, Vector b)
    Vector v_narrow32(Vector a, Vector b)
