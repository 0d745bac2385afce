#pragma OPENCL FP_CONTRACT OFF

#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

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

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

// These make a loop that never repeats. It keeps llvmpipe from nesting a branch for each early exit.
#ifdef OXCL_FLAT_EXITS
#define OXCL_EXITS_START(top) top:
#define OXCL_EXITS_END(top) if (get_work_dim() == 0) goto top
#else
#define OXCL_EXITS_START(top)
#define OXCL_EXITS_END(top)
#endif

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

// This work-item's number, with dimension 0 fastest.
static ulong oxcl_item(oxcl_work work) {
    const ulong x = get_global_id(0) - (work.end[0] - work.size[0]);
    const ulong y = get_global_id(1) - (work.end[1] - work.size[1]);
    const ulong z = get_global_id(2) - (work.end[2] - work.size[2]);
    return (z * work.size[1] + y) * work.size[0] + x;
}

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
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

#define Ok 0
#define Edge_Clamp 0
#define Edge_Repeat 1
#define Edge_Mirror 2
#define Err 1
#define Filter_Linear 1
#define Filter_Nearest 0

typedef struct {
    int tag;
    uchar Border_0[4];
} Edge;

typedef struct {
    int tag;
    ulong Ok_0;
    uchar Err_0[4];
} Result_usize;

static bool Filter_eq(const int *value, const int *other) {
    return (long)*value == (long)*other;
}

static Result_usize inside(Edge edge, long index, ulong len, bool *failed, __global oxcl_fault *fault) {
    if ((ulong)index < len) return (Result_usize){.tag = Ok, .Ok_0 = (ulong)index};
    if (edge.tag == Edge_Clamp) return (Result_usize){.tag = Ok, .Ok_0 = index < 0 ? 0 : len - 1};
    if (edge.tag == Edge_Repeat) {
        if ((long)len == 0) { oxcl_fail(fault, 1, 0, 0); *failed = OXCL_TRUE; return (Result_usize){0}; }
        if ((long)len == -1 && index == LONG_MIN) {
            oxcl_fail(fault, 2, 0, 0);
            *failed = OXCL_TRUE;
            return (Result_usize){0};
        }
        const long modulus = (long)len < 0 ? (long)-len : (long)len;
        if ((ulong)modulus == 0) { oxcl_fail(fault, 1, 0, 0); *failed = OXCL_TRUE; return (Result_usize){0}; }
        long remainder_ = (long)((ulong)(index < 0 ? ~index : index) % (ulong)modulus);
        if (index < 0) {
            remainder_ = (long)((ulong)modulus - 1 - remainder_);
        }
        return (Result_usize){.tag = Ok, .Ok_0 = (ulong)remainder_};
    }
    if (edge.tag == Edge_Mirror) {
        const long rhs = (long)(2 * len);
        if (rhs == 0) { oxcl_fail(fault, 3, 0, 0); *failed = OXCL_TRUE; return (Result_usize){0}; }
        if (rhs == -1 && index == LONG_MIN) {
            oxcl_fail(fault, 4, 0, 0);
            *failed = OXCL_TRUE;
            return (Result_usize){0};
        }
        const long modulus = rhs < 0 ? (long)-(ulong)rhs : rhs;
        if ((ulong)modulus == 0) { oxcl_fail(fault, 3, 0, 0); *failed = OXCL_TRUE; return (Result_usize){0}; }
        long remainder_ = (long)((ulong)(index < 0 ? ~index : index) % (ulong)modulus);
        if (index < 0) {
            remainder_ = (long)((ulong)modulus - 1 - remainder_);
        }
        const ulong turn = (ulong)remainder_;
        return (Result_usize){.tag = Ok, .Ok_0 = min(turn, 2 * len - 1 - turn)};
    }
    uchar element[4];
    #pragma unroll
    for (int k = 0; k < 4; k++) element[k] = edge.Border_0[k];
    Result_usize value;
    value.tag = Err;
    value.Ok_0 = 0;
    #pragma unroll
    for (int k = 0; k < 4; k++) value.Err_0[k] = element[k];
    return (Result_usize){.tag = value.tag, .Ok_0 = value.Ok_0,
        .Err_0 = {value.Err_0[0], value.Err_0[1], value.Err_0[2], value.Err_0[3]}};
}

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
    OXCL_FIX(0, picture_elements_offset); OXCL_FIX(1, picture_elements_len); OXCL_FIX(2, picture_rows);
    OXCL_FIX(3, picture_columns); OXCL_FIX(4, picture_pitch); OXCL_FIX(5, out_offset); OXCL_FIX(6, work.size[0]);
    OXCL_FIX(7, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    picture_elements_offset = 0; out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    __global const uchar (*picture_elements)[4] = (__global const uchar (*)[4])((__global char *)picture_elements_buffer
        + OXCL_MULTIPLE(picture_elements_offset, 4));
    __global uchar (*out)[4] = (__global uchar (*)[4])((__global char *)out_buffer + OXCL_MULTIPLE(out_offset, 4))
        + oxcl_item(work);

    OXCL_EXITS_START(top);
    bool failed = false;
    const ulong down = picture_rows / work.size[1] + (ulong)(picture_rows % work.size[1] != 0);
    const ulong across = picture_columns / work.size[0] + (ulong)(picture_columns % work.size[0] != 0);
    const float row_height = OXCL_FLOAT(picture_rows) / OXCL_FLOAT(work.size[1]);
    const float column_width = OXCL_FLOAT(picture_columns) / OXCL_FLOAT(work.size[0]);
    float sums[4] = {0};
    for (ulong at = 0; at < down * across; at++) {
        if (across == 0) { oxcl_fail(fault, 5, 0, 0); return; }
        const float y = (OXCL_FLOAT(get_global_id(1)) + (OXCL_FLOAT(at / across) + 0.5f) / OXCL_FLOAT(down))
            * row_height;
        const float position = (OXCL_FLOAT(get_global_id(0)) + (OXCL_FLOAT(at % across) + 0.5f) / OXCL_FLOAT(across))
            * column_width;
        const int sampler_filter = Filter_Linear;
        if (picture_rows <= 0 || picture_columns <= 0) { oxcl_fail(fault, 6, 0, 0); return; }
        int self_filter = sampler_filter;
        int temporary = Filter_Linear;
        const float start = Filter_eq(&self_filter, &temporary) ? y - 0.5f : y;
        const long first = oxcl_float_to_long(floor(start));
        const float share = start - floor(start);
        Result_usize inside_result = inside((Edge){.tag = Edge_Clamp}, first, picture_rows, &failed, fault);
        if (failed) return;
        float sample[4];
        if (inside_result.tag == Ok) {
            int self_filter_2 = sampler_filter;
            int temporary_2 = Filter_Linear;
            const float start_2 = Filter_eq(&self_filter_2, &temporary_2) ? position - 0.5f : position;
            const long first_2 = oxcl_float_to_long(floor(start_2));
            const float share_2 = start_2 - floor(start_2);
            Result_usize inside_result_2 = inside((Edge){.tag = Edge_Clamp}, first_2, picture_columns, &failed, fault);
            if (failed) return;
            float sample_2[4];
            if (inside_result_2.tag == Ok) {
                const ulong row = inside_result.Ok_0;
                if (row >= picture_rows) { oxcl_fail(fault, 7, row, picture_rows); return; }
                const ulong start_3 = row * picture_pitch;
                if (inside_result_2.Ok_0 >= picture_columns) {
                    oxcl_fail(fault, 8, inside_result_2.Ok_0, picture_columns);
                    return;
                }
                const ulong value = start_3 + inside_result_2.Ok_0;
                if (value >= picture_elements_len) { oxcl_fail(fault, 9, picture_elements_len, value); return; }
                uchar value_2[4];
                #pragma unroll
                for (int k = 0; k < 4; k++) value_2[k] = picture_elements[value][k];
                to_sample_u8_4(value_2, sample_2);
            } else {
                to_sample_u8_4(inside_result_2.Err_0, sample_2);
            }
            int temporary_3 = Filter_Nearest;
            if (Filter_eq(&self_filter_2, &temporary_3) || share_2 == 0.0f) {
                #pragma unroll
                for (int k = 0; k < 4; k++) sample[k] = sample_2[k];
            } else {
                const long sum = (long)((ulong)first_2 + 1);
                Result_usize inside_result_3 = inside((Edge){.tag = Edge_Clamp},
                    ((first_2 ^ sum) & (1 ^ sum)) >= 0 ? sum : LONG_MAX, picture_columns, &failed, fault);
                if (failed) return;
                float to_sample_u8_4_result[4];
                if (inside_result_3.tag == Ok) {
                    const ulong row = inside_result.Ok_0;
                    if (row >= picture_rows) { oxcl_fail(fault, 7, row, picture_rows); return; }
                    const ulong start_3 = row * picture_pitch;
                    if (inside_result_3.Ok_0 >= picture_columns) {
                        oxcl_fail(fault, 8, inside_result_3.Ok_0, picture_columns);
                        return;
                    }
                    const ulong value = start_3 + inside_result_3.Ok_0;
                    if (value >= picture_elements_len) { oxcl_fail(fault, 9, picture_elements_len, value); return; }
                    uchar value_2[4];
                    #pragma unroll
                    for (int k = 0; k < 4; k++) value_2[k] = picture_elements[value][k];
                    to_sample_u8_4(value_2, to_sample_u8_4_result);
                } else {
                    to_sample_u8_4(inside_result_3.Err_0, to_sample_u8_4_result);
                }
                blend_u8_4(sample_2, to_sample_u8_4_result, share_2, sample);
            }
        } else {
            to_sample_u8_4(inside_result.Err_0, sample);
        }
        int temporary_2 = Filter_Nearest;
        float sample_2[4];
        if (Filter_eq(&self_filter, &temporary_2) || share == 0.0f) {
            #pragma unroll
            for (int k = 0; k < 4; k++) sample_2[k] = sample[k];
        } else {
            const long sum = (long)((ulong)first + 1);
            Result_usize inside_result_2 = inside((Edge){.tag = Edge_Clamp},
                ((first ^ sum) & (1 ^ sum)) >= 0 ? sum : LONG_MAX, picture_rows, &failed, fault);
            if (failed) return;
            float blend_u8_4_result[4];
            if (inside_result_2.tag == Ok) {
                int self_filter_2 = sampler_filter;
                int temporary_3 = Filter_Linear;
                const float start_2 = Filter_eq(&self_filter_2, &temporary_3) ? position - 0.5f : position;
                const long first_2 = oxcl_float_to_long(floor(start_2));
                const float share_2 = start_2 - floor(start_2);
                Result_usize inside_result_3 = inside((Edge){.tag = Edge_Clamp}, first_2, picture_columns, &failed,
                    fault);
                if (failed) return;
                float sample_3[4];
                if (inside_result_3.tag == Ok) {
                    const ulong row = inside_result_2.Ok_0;
                    if (row >= picture_rows) { oxcl_fail(fault, 7, row, picture_rows); return; }
                    const ulong start_3 = row * picture_pitch;
                    if (inside_result_3.Ok_0 >= picture_columns) {
                        oxcl_fail(fault, 8, inside_result_3.Ok_0, picture_columns);
                        return;
                    }
                    const ulong value = start_3 + inside_result_3.Ok_0;
                    if (value >= picture_elements_len) { oxcl_fail(fault, 9, picture_elements_len, value); return; }
                    uchar value_2[4];
                    #pragma unroll
                    for (int k = 0; k < 4; k++) value_2[k] = picture_elements[value][k];
                    to_sample_u8_4(value_2, sample_3);
                } else {
                    to_sample_u8_4(inside_result_3.Err_0, sample_3);
                }
                int temporary_4 = Filter_Nearest;
                if (Filter_eq(&self_filter_2, &temporary_4) || share_2 == 0.0f) {
                    #pragma unroll
                    for (int k = 0; k < 4; k++) blend_u8_4_result[k] = sample_3[k];
                } else {
                    const long sum_2 = (long)((ulong)first_2 + 1);
                    Result_usize inside_result_4 = inside((Edge){.tag = Edge_Clamp},
                        ((first_2 ^ sum_2) & (1 ^ sum_2)) >= 0 ? sum_2 : LONG_MAX, picture_columns, &failed, fault);
                    if (failed) return;
                    float to_sample_u8_4_result[4];
                    if (inside_result_4.tag == Ok) {
                        const ulong row = inside_result_2.Ok_0;
                        if (row >= picture_rows) { oxcl_fail(fault, 7, row, picture_rows); return; }
                        const ulong start_3 = row * picture_pitch;
                        if (inside_result_4.Ok_0 >= picture_columns) {
                            oxcl_fail(fault, 8, inside_result_4.Ok_0, picture_columns);
                            return;
                        }
                        const ulong value = start_3 + inside_result_4.Ok_0;
                        if (value >= picture_elements_len) { oxcl_fail(fault, 9, picture_elements_len, value); return; }
                        uchar value_2[4];
                        #pragma unroll
                        for (int k = 0; k < 4; k++) value_2[k] = picture_elements[value][k];
                        to_sample_u8_4(value_2, to_sample_u8_4_result);
                    } else {
                        to_sample_u8_4(inside_result_4.Err_0, to_sample_u8_4_result);
                    }
                    blend_u8_4(sample_3, to_sample_u8_4_result, share_2, blend_u8_4_result);
                }
            } else {
                to_sample_u8_4(inside_result_2.Err_0, blend_u8_4_result);
            }
            blend_u8_4(sample, blend_u8_4_result, share, sample_2);
        }
        float array[4];
        #pragma unroll
        for (ulong channel = 0; channel < 4; channel++) {
            array[channel] = sums[channel] + sample_2[channel];
        }
        #pragma unroll
        for (int k = 0; k < 4; k++) sums[k] = array[k];
    }
    uchar mapped[4];
    #pragma unroll
    for (ulong i = 0; i < 4; i++) {
        mapped[i] = oxcl_float_to_uchar(round(sums[i] / OXCL_FLOAT(down * across)));
    }
    #pragma unroll
    for (int k = 0; k < 4; k++) (*out)[k] = mapped[k];
    OXCL_EXITS_END(top);
}
