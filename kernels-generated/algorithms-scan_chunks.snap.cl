typedef struct {
    ulong size[3], end[3];
} oxcl_work;

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

#define CHUNK 8192UL

static void scan_chunk_f32_1(__global const float *x, ulong x_len, __global const float *starts, ulong starts_len,
        bool inclusive, __global float *out, ulong out_len, float identity) {
    float total;
    if (get_group_id(0) < starts_len) {
        const float start = starts[get_group_id(0)];
        total = start;
    } else {
        total = identity;
    }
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
    for (ulong i = 0; i < min(part_f32_len, part_mut_f32_len); i++) {
        const float element = part_f32[i];
        const float next = total + element;
        part_mut_f32[i] = inclusive ? next : total;
        total = next;
    }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void scan_chunks_f32_1(
    __global const float *restrict x, ulong x_offset, ulong x_len,
    __global const float *restrict starts, ulong starts_offset, ulong starts_len,
    uchar inclusive,
    __global float *restrict out, ulong out_offset, ulong out_len,
    oxcl_work work
) {
    if (!oxcl_in_range(work)) return;
    x += x_offset;
    starts += starts_offset;
    out += out_offset;

    scan_chunk_f32_1(x, x_len, starts, starts_len, inclusive, out, out_len, 0.0f);
}
