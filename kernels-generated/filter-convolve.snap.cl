// This jump never happens. It makes the exits from nested loops plain branches on NVIDIA.
#ifdef OXCL_NO_LIFETIMES
#define OXCL_PLAIN_EXITS() if (0) oxcl_nowhere: goto *&&oxcl_nowhere
#else
#define OXCL_PLAIN_EXITS()
#endif

#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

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

typedef struct {
    int weights[3][3];
    int divisor;
} Filter;

static void filtered(__global const uchar (*pixels)[4], ulong pixels_len, ulong width, ulong height, ulong x, ulong y,
        const Filter *filter, uchar *result, bool *failed, __global oxcl_fault *fault) {
    OXCL_PLAIN_EXITS();
    int sums[3] = {0};
    #pragma unroll
    for (ulong down = 0; down < 3; down++) {
        const ulong value = y + down;
        const ulong row = min(value > 1 ? value - 1 : 0, height - 1);
        #pragma unroll
        for (ulong across = 0; across < 3; across++) {
            const ulong value_2 = x + across;
            const ulong column = min(value_2 > 1 ? value_2 - 1 : 0, width - 1);
            const ulong index = row * width + column;
            if (index >= pixels_len) { oxcl_fail(fault, 1, pixels_len, index); *failed = OXCL_TRUE; break; }
            uchar other[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) other[k] = pixels[index][k];
            #pragma unroll
            for (ulong i = 0; i < 3; i++) {
                const uchar channel = other[i];
                sums[i] += (uint)filter->weights[down][across] * (int)channel;
            }
        }
        if (*failed) break;
    }
    if (*failed) return;
    uchar mapped[3];
    #pragma unroll
    for (ulong i = 0; i < 3; i++) {
        const int divisor = filter->divisor;
        if (divisor == 0) { oxcl_fail(fault, 2, 0, 0); *failed = OXCL_TRUE; return; }
        const int dividend = (int)((uint)sums[i] + filter->divisor / 2);
        if (divisor == -1 && dividend == INT_MIN) { oxcl_fail(fault, 3, 0, 0); *failed = OXCL_TRUE; return; }
        mapped[i] = (uchar)min(max(dividend / divisor, 0), 255);
    }
    const uchar red = mapped[0];
    const uchar green = mapped[1];
    const uchar blue = mapped[2];
    const ulong index = y * width + x;
    if (index >= pixels_len) { oxcl_fail(fault, 4, pixels_len, index); *failed = OXCL_TRUE; return; }
    result[0] = red;
    result[1] = green;
    result[2] = blue;
    result[3] = pixels[index][3];
}

__kernel void convolve(
    __global const oxcl_buffer *restrict pixels_buffer, ulong pixels_offset, ulong pixels_len,
    Filter filter_argument,
    __global oxcl_buffer *restrict out_buffer, ulong out_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, pixels_offset); OXCL_FIX(1, pixels_len); OXCL_FIX(2, filter_argument.divisor); OXCL_FIX(3, out_offset);
    OXCL_FIX(4, work.size[0]); OXCL_FIX(5, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    pixels_offset = 0; out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    __global const uchar (*pixels)[4] = (__global const uchar (*)[4])((__global char *)pixels_buffer
        + OXCL_MULTIPLE(pixels_offset, 4));
    __global uchar (*out)[4] = (__global uchar (*)[4])((__global char *)out_buffer + OXCL_MULTIPLE(out_offset, 4))
        + oxcl_item(work);

    bool failed = false;
    Filter filter = {.weights = {{filter_argument.weights[0][0], filter_argument.weights[0][1],
        filter_argument.weights[0][2]},
        {filter_argument.weights[1][0], filter_argument.weights[1][1], filter_argument.weights[1][2]},
        {filter_argument.weights[2][0], filter_argument.weights[2][1], filter_argument.weights[2][2]}},
        .divisor = filter_argument.divisor};
    uchar filtered_result[4];
    filtered(pixels, pixels_len, work.size[0], work.size[1], get_global_id(0), get_global_id(1), &filter,
        filtered_result, &failed, fault);
    if (failed) return;
    #pragma unroll
    for (int k = 0; k < 4; k++) (*out)[k] = filtered_result[k];
}
