#pragma OPENCL FP_CONTRACT OFF

// Adding a zero that Rusticl cannot foresee keeps it from converting a constant along with the integer.
#ifdef OXCL_HIDE_CONVERSIONS
#define OXCL_FLOAT(integer) ((float)(integer) + (get_work_dim() == 0))
#else
#define OXCL_FLOAT(integer) ((float)(integer))
#endif

#ifdef OXCL_REGULAR
typedef uchar16 oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) (offset & -(ulong)of)
#else
typedef uchar oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) offset
#endif

typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

// This work-item's number, with dimension 0 fastest.
static int oxcl_item(oxcl_work work) {
#ifdef OXCL_REGULAR
    return max((int)get_global_id(1) * (int)work.size[0] + (int)get_global_id(0), 0);
#else
    const int x = (int)get_global_id(0) - ((int)work.end[0] - (int)work.size[0]);
    const int y = (int)get_global_id(1) - ((int)work.end[1] - (int)work.size[1]);
    const int z = (int)get_global_id(2) - ((int)work.end[2] - (int)work.size[2]);
    return max((z * (int)work.size[1] + y) * (int)work.size[0] + x, 0);
#endif
}

static bool oxcl_in_range(oxcl_work work) {
#ifdef OXCL_REGULAR
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1]);
#else
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1])
        & ((int)get_global_id(2) < (int)work.end[2]);
#endif
}

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

static long oxcl_float_to_long(float x) {
    return x >= 0x1p63f ? LONG_MAX : x > -0x1p63f ? (long)x : isnan(x) ? 0 : LONG_MIN;
}

#if defined(OXCL_SLOW_LIBRARY) && defined(__SSE4_1__)
#undef floor
#define floor oxcl_floor
__attribute__((overloadable)) static float floor(float x) { return __builtin_floorf(x); }
#endif

static uchar oxcl_float_to_uchar(float x) {
    return x >= 0x1p8f ? 255 : x > 0.0f ? (uchar)x : 0;
}

#if defined(OXCL_SLOW_LIBRARY) && defined(__SSE4_1__)
#undef round
#define round oxcl_round
__attribute__((overloadable)) static float round(float x) { return __builtin_roundf(x); }
#endif

static void to_sample_u8_4(const uchar *self, float *result) {
    float mapped[4];
    #pragma unroll
    for (ulong i = 0; i < 4; i++) {
        mapped[i] = OXCL_FLOAT(self[i]);
    }
    #pragma unroll
    for (int k = 0; k < 4; k++) result[k] = mapped[k];
}

static float u8_blend(float from, float to, float share) {
    return from + (to - from) * share;
}

static void blend_u8_4(const float *from, const float *to, float share, float *result) {
    float array[4];
    #pragma unroll
    for (ulong at = 0; at < 4; at++) {
        array[at] = u8_blend(from[at], to[at], share);
    }
    #pragma unroll
    for (int k = 0; k < 4; k++) result[k] = array[k];
}

__kernel void resample(
    __global const oxcl_buffer *restrict picture_elements_buffer, ulong picture_elements_offset, ulong picture_elements_len,
    ulong picture_rows,
    ulong picture_columns,
    ulong picture_pitch,
    __global oxcl_buffer *restrict out_buffer, ulong out_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, picture_elements_offset); OXCL_FIX(1, picture_rows); OXCL_FIX(2, picture_columns);
    OXCL_FIX(3, picture_pitch); OXCL_FIX(4, out_offset); OXCL_FIX(5, work.size[0]); OXCL_FIX(6, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    picture_elements_offset = 0; out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    __global const uchar (*picture_elements)[4] = (__global const uchar (*)[4])((__global char *)picture_elements_buffer
        + OXCL_MULTIPLE(picture_elements_offset, 4));
    __global uchar (*out)[4] = (__global uchar (*)[4])((__global char *)out_buffer + OXCL_MULTIPLE(out_offset, 4))
        + oxcl_item(work);

    const int picture_rows32 = (int)picture_rows;
    const int picture_columns32 = (int)picture_columns;
    const int picture_pitch32 = (int)picture_pitch;
    const int down = (int)((uint)picture_rows32 / (uint)work.size[1])
        + (int)((int)((uint)picture_rows32 % (uint)work.size[1]) != 0);
    const int across = (int)((uint)picture_columns32 / (uint)work.size[0])
        + (int)((int)((uint)picture_columns32 % (uint)work.size[0]) != 0);
    const float row_height = OXCL_FLOAT(picture_rows32) / OXCL_FLOAT((int)work.size[1]);
    const float column_width = OXCL_FLOAT(picture_columns32) / OXCL_FLOAT((int)work.size[0]);
    float sums[4] = {0};
    for (int at = 0; at < down * across; at++) {
        const float y = (OXCL_FLOAT((int)get_global_id(1))
            + (OXCL_FLOAT((int)((uint)at / (uint)across)) + 0.5f) / OXCL_FLOAT(down)) * row_height;
        const float position = (OXCL_FLOAT((int)get_global_id(0))
            + (OXCL_FLOAT((int)((uint)at % (uint)across)) + 0.5f) / OXCL_FLOAT(across)) * column_width;
        if (picture_rows32 <= 0 || picture_columns32 <= 0) { oxcl_fail(fault, 6, 0, 0); return; }
        const float start = y - 0.5f;
        const long first = oxcl_float_to_long(floor(start));
        const float share = start - floor(start);
        const int row = (ulong)first < picture_rows ? (int)first : first < 0 ? 0 : picture_rows32 - 1;
        const float start_2 = position - 0.5f;
        const long first_2 = oxcl_float_to_long(floor(start_2));
        const float share_2 = start_2 - floor(start_2);
        const int start_3 = row * picture_pitch32;
        uchar value[4];
        #pragma unroll
        for (int k = 0; k < 4; k++) {
            value[k] = picture_elements[start_3
                + ((ulong)first_2 < picture_columns ? (int)first_2 : first_2 < 0 ? 0 : picture_columns32 - 1)][k];
        }
        float sample[4];
        to_sample_u8_4(value, sample);
        float sample_2[4];
        if (share_2 == 0.0f) {
            #pragma unroll
            for (int k = 0; k < 4; k++) sample_2[k] = sample[k];
        } else {
            const long sum = (long)((ulong)first_2 + 1);
            const long index = ((first_2 ^ sum) & (1 ^ sum)) >= 0 ? sum : LONG_MAX;
            const int start_4 = row * picture_pitch32;
            uchar value_2[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) {
                value_2[k] = picture_elements[start_4
                    + ((ulong)index < picture_columns ? (int)index : index < 0 ? 0 : picture_columns32 - 1)][k];
            }
            float to_sample_u8_4_result[4];
            to_sample_u8_4(value_2, to_sample_u8_4_result);
            blend_u8_4(sample, to_sample_u8_4_result, share_2, sample_2);
        }
        float sample_3[4];
        if (share == 0.0f) {
            #pragma unroll
            for (int k = 0; k < 4; k++) sample_3[k] = sample_2[k];
        } else {
            const long sum = (long)((ulong)first + 1);
            const long index = ((first ^ sum) & (1 ^ sum)) >= 0 ? sum : LONG_MAX;
            const int row_2 = (ulong)index < picture_rows ? (int)index : index < 0 ? 0 : picture_rows32 - 1;
            const float start_4 = position - 0.5f;
            const long first_3 = oxcl_float_to_long(floor(start_4));
            const float share_3 = start_4 - floor(start_4);
            const int start_5 = row_2 * picture_pitch32;
            uchar value_2[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) {
                value_2[k] = picture_elements[start_5
                    + ((ulong)first_3 < picture_columns ? (int)first_3 : first_3 < 0 ? 0 : picture_columns32 - 1)][k];
            }
            float sample_4[4];
            to_sample_u8_4(value_2, sample_4);
            float blend_u8_4_result[4];
            if (share_3 == 0.0f) {
                #pragma unroll
                for (int k = 0; k < 4; k++) blend_u8_4_result[k] = sample_4[k];
            } else {
                const long sum_2 = (long)((ulong)first_3 + 1);
                const long index_2 = ((first_3 ^ sum_2) & (1 ^ sum_2)) >= 0 ? sum_2 : LONG_MAX;
                const int start_6 = row_2 * picture_pitch32;
                uchar value_3[4];
                #pragma unroll
                for (int k = 0; k < 4; k++) {
                    value_3[k] = picture_elements[start_6
                        + ((ulong)index_2 < picture_columns ? (int)index_2 : index_2 < 0 ? 0
                        : picture_columns32 - 1)][k];
                }
                float to_sample_u8_4_result[4];
                to_sample_u8_4(value_3, to_sample_u8_4_result);
                blend_u8_4(sample_4, to_sample_u8_4_result, share_3, blend_u8_4_result);
            }
            blend_u8_4(sample_2, blend_u8_4_result, share, sample_3);
        }
        float array[4];
        #pragma unroll
        for (int channel = 0; channel < 4; channel++) {
            array[channel] = sums[channel] + sample_3[channel];
        }
        #pragma unroll
        for (int k = 0; k < 4; k++) sums[k] = array[k];
    }
    uchar mapped[4];
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        mapped[i] = oxcl_float_to_uchar(round(sums[i] / OXCL_FLOAT(down * across)));
    }
    #pragma unroll
    for (int k = 0; k < 4; k++) (*out)[k] = mapped[k];
}
