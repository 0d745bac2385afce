typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

#define Some 1
#define None 0
#define CHUNK 8192UL

typedef struct {
    const float *identity;
    const char *op;
    const bool *inclusive;
} closure;

typedef struct {
    const float *identity;
    const char *op;
    const closure *elements;
} closure_2;

typedef struct {
    const float *identity;
    const char *op;
    const closure_2 *small;
} closure_3;

static float scan_parts_f32_16(__global const float *x, ulong x_len, __global float *out, ulong out_len, float before,
        float identity, const closure *scan) {
    float own = identity;
    const ulong i_end = min(x_len == 0 ? 0 : (x_len - 1) / 16 + 1, out_len == 0 ? 0 : (out_len - 1) / 16 + 1);
    for (ulong i = 0; i < i_end; i++) {
        const ulong start = i * 16;
        const float value = before + own;
        float own_2 = *scan->identity;
        for (ulong j = 0; j < min(min(16UL, x_len - start), min(16UL, out_len - start)); j++) {
            const float element = x[start + j];
            const float next = own_2 + element;
            out[start + j] = value + (*scan->inclusive ? next : own_2);
            own_2 = next;
        }
        own += own_2;
    }
    return own;
}

static float scan_parts_f32_128(__global const float *x, ulong x_len, __global float *out, ulong out_len, float before,
        float identity, const closure_2 *scan) {
    float own = identity;
    const ulong i_end = min(x_len == 0 ? 0 : (x_len - 1) / 128 + 1, out_len == 0 ? 0 : (out_len - 1) / 128 + 1);
    for (ulong i = 0; i < i_end; i++) {
        const ulong start = i * 128;
        own += scan_parts_f32_16(x + start, min(128UL, x_len - start), out + start, min(128UL, out_len - start),
            before + own, *scan->identity, scan->elements);
    }
    return own;
}

static float scan_parts_f32_1024(__global const float *x, ulong x_len, __global float *out, ulong out_len, float before,
        float identity, const closure_3 *scan) {
    float own = identity;
    const ulong i_end = min(x_len == 0 ? 0 : (x_len - 1) / 1024 + 1, out_len == 0 ? 0 : (out_len - 1) / 1024 + 1);
    for (ulong i = 0; i < i_end; i++) {
        const ulong start = i * 1024;
        own += scan_parts_f32_128(x + start, min(1024UL, x_len - start), out + start, min(1024UL, out_len - start),
            before + own, *scan->identity, scan->small);
    }
    return own;
}

static void scan_chunk_f32_1(__global const float *x, ulong x_len, __global const float *starts, ulong starts_len,
        bool inclusive, __global float *out, ulong out_len, float identity) {
    int value_tag;
    __global const float *value;
    if (get_group_id(0) < starts_len) {
        value_tag = Some;
        value = starts + get_group_id(0);
    } else {
        value_tag = None;
        value = 0;
    }
    float total = identity;
    if (value_tag == Some) {
        const float start = *value;
        total = start;
    }
    closure elements = {&identity, 0, &inclusive};
    closure_2 small = {&identity, 0, &elements};
    closure_3 large = {&identity, 0, &small};
    const ulong start = get_group_id(0) * CHUNK;
    const ulong start_2 = min(start, x_len);
    ulong value_len;
    __global const float *part_f32;
    if (start_2 <= x_len) {
        value_len = x_len - start_2;
        part_f32 = x + start_2;
    } else {
        part_f32 = 0;
        value_len = 0;
    }
    ulong part_f32_len = min(CHUNK, value_len);
    if (part_f32_len > value_len) {
        part_f32 = 0;
        part_f32_len = 0;
    }
    const ulong start_3 = min(start, out_len);
    ulong value_len_2;
    __global float *part_mut_f32;
    if (start_3 <= out_len) {
        value_len_2 = out_len - start_3;
        part_mut_f32 = out + start_3;
    } else {
        part_mut_f32 = 0;
        value_len_2 = 0;
    }
    const ulong len = min(CHUNK, value_len_2);
    ulong part_mut_f32_len;
    if (len <= value_len_2) {
        part_mut_f32_len = len;
    } else {
        part_mut_f32 = 0;
        part_mut_f32_len = 0;
    }
    scan_parts_f32_1024(part_f32, part_f32_len, part_mut_f32, part_mut_f32_len, total, identity, &large);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void scan_chunks_f32_1(
    __global const float *restrict x, ulong x_offset, ulong x_len,
    __global const float *restrict starts, ulong starts_offset, ulong starts_len,
    uchar inclusive,
    __global float *restrict out, ulong out_offset, ulong out_len,
    oxcl_work work
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, x_offset); OXCL_FIX(1, x_len); OXCL_FIX(2, starts_offset); OXCL_FIX(3, starts_len);
    OXCL_FIX(4, inclusive); OXCL_FIX(5, out_offset); OXCL_FIX(6, out_len);
#endif
#ifdef OXCL_NO_OFFSETS
    x_offset = 0; starts_offset = 0; out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    starts += starts_offset;
    out += out_offset;

    scan_chunk_f32_1(x, x_len, starts, starts_len, inclusive, out, out_len, 0.0f);
}
