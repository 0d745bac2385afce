typedef struct {
    ulong size[3], end[3];
} oxcl_work;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return ((int)get_global_id(0) < (int)work.end[0]);
}

#define Some 1
#define None 0
#define CHUNK 8192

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

    const int x_len32 = (int)x_len;
    const int starts_len32 = (int)starts_len;
    const int out_len32 = (int)out_len;
    int value_tag;
    __global const float *value;
    if ((int)get_group_id(0) < starts_len32) {
        value_tag = Some;
        value = starts + (int)get_group_id(0);
    } else {
        value_tag = None;
        value = 0;
    }
    float total = 0.0f;
    if (value_tag == Some) {
        const float start = *value;
        total = start;
    }
    const int start = (int)get_group_id(0) * CHUNK;
    const int start_2 = min(start, x_len32);
    int value_len;
    __global const float *part_f32;
    if (start_2 <= x_len32) {
        value_len = x_len32 - start_2;
        part_f32 = x + start_2;
    } else {
        part_f32 = 0;
        value_len = 0;
    }
    int part_f32_len = min(CHUNK, value_len);
    if (part_f32_len > value_len) {
        part_f32 = 0;
        part_f32_len = 0;
    }
    const int start_3 = min(start, out_len32);
    int value_len_2;
    __global float *part_mut_f32;
    if (start_3 <= out_len32) {
        value_len_2 = out_len32 - start_3;
        part_mut_f32 = out + start_3;
    } else {
        part_mut_f32 = 0;
        value_len_2 = 0;
    }
    const int len = min(CHUNK, value_len_2);
    int part_mut_f32_len;
    if (len <= value_len_2) {
        part_mut_f32_len = len;
    } else {
        part_mut_f32 = 0;
        part_mut_f32_len = 0;
    }
    float own = 0.0f;
    const int i_end = min(part_f32_len == 0 ? 0 : (int)((uint)(part_f32_len - 1) / 1024) + 1,
        part_mut_f32_len == 0 ? 0 : (int)((uint)(part_mut_f32_len - 1) / 1024) + 1);
    for (int i = 0; i < i_end; i++) {
        const int start_4 = i * 1024;
        const int x_len_2 = min(1024, part_f32_len - start_4);
        const int out_len_2 = min(1024, part_mut_f32_len - start_4);
        const float before = total + own;
        float own_2 = 0.0f;
        const int i_end_2 = min(x_len_2 == 0 ? 0 : (int)((uint)(x_len_2 - 1) / 128) + 1,
            out_len_2 == 0 ? 0 : (int)((uint)(out_len_2 - 1) / 128) + 1);
        for (int j = 0; j < i_end_2; j++) {
            const int start_5 = j * 128;
            const int x_len_3 = min(128, x_len_2 - start_5);
            const int out_len_3 = min(128, out_len_2 - start_5);
            const float before_2 = before + own_2;
            float own_3 = 0.0f;
            const int i_end_3 = min(x_len_3 == 0 ? 0 : (int)((uint)(x_len_3 - 1) / 16) + 1,
                out_len_3 == 0 ? 0 : (int)((uint)(out_len_3 - 1) / 16) + 1);
            for (int k = 0; k < i_end_3; k++) {
                const int start_6 = k * 16;
                const float value_2 = before_2 + own_3;
                float own_4 = 0.0f;
                for (int i_2 = 0; i_2 < min(min(16, x_len_3 - start_6), min(16, out_len_3 - start_6)); i_2++) {
                    const float element = part_f32[start_4 + (start_5 + (start_6 + i_2))];
                    const float next = own_4 + element;
                    part_mut_f32[start_4 + (start_5 + (start_6 + i_2))] = value_2 + (inclusive ? next : own_4);
                    own_4 = next;
                }
                own_3 += own_4;
            }
            own_2 += own_3;
        }
        own += own_2;
    }
}
