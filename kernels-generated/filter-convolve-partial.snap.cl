// This jump never happens. It makes the exits from nested loops plain branches on NVIDIA.
#ifdef OXCL_NO_LIFETIMES
#define OXCL_PLAIN_EXITS() if (0) oxcl_nowhere: goto *&&oxcl_nowhere
#else
#define OXCL_PLAIN_EXITS()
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

#define OXCL_PROVED(claim) (!((ulong)OXCL_UNPROVED >> (claim) & 1))

#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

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

typedef struct {
    int weights[3][3];
    int divisor;
} Filter;

__kernel void convolve(
    __global const oxcl_buffer *restrict pixels_buffer, ulong pixels_offset, ulong pixels_len,
    Filter filter,
    __global oxcl_buffer *restrict out_buffer, ulong out_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
    OXCL_PLAIN_EXITS();
#ifdef OXCL_KNOWN
    OXCL_FIX(0, pixels_offset); OXCL_FIX(1, pixels_len); OXCL_FIX(2, filter.divisor); OXCL_FIX(3, out_offset);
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
    const int pixels_len32 = (int)pixels_len;
    int sums[3] = {0};
    #pragma unroll
    for (int down = 0; down < 3; down++) {
        const int value = (int)get_global_id(1) + down;
        const int row = min(value > 1 ? value - 1 : 0, (int)work.size[1] - 1);
        #pragma unroll
        for (int across = 0; across < 3; across++) {
            const int value_2 = (int)get_global_id(0) + across;
            const int column = min(value_2 > 1 ? value_2 - 1 : 0, (int)work.size[0] - 1);
            const int index = row * (int)work.size[0] + column;
            if (!OXCL_PROVED(0) && index >= pixels_len32) {
                oxcl_fail(fault, 1, pixels_len, (ulong)index);
                failed = OXCL_TRUE;
                break;
            }
            uchar other[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) other[k] = pixels[index][k];
            #pragma unroll
            for (int i = 0; i < 3; i++) {
                const uchar channel = other[i];
                sums[i] += (uint)filter.weights[down][across] * (int)channel;
            }
        }
        if (failed) break;
    }
    if (failed) return;
    uchar mapped[3];
    #pragma unroll
    for (int i = 0; i < 3; i++) {
        if (!OXCL_PROVED(1) && filter.divisor == 0) { oxcl_fail(fault, 2, 0, 0); return; }
        const int dividend = (int)((uint)sums[i] + filter.divisor / 2);
        if (!OXCL_PROVED(2) && filter.divisor == -1 && dividend == INT_MIN) { oxcl_fail(fault, 3, 0, 0); return; }
        mapped[i] = (uchar)min(max(dividend / filter.divisor, 0), 255);
    }
    const uchar red = mapped[0];
    const uchar green = mapped[1];
    const uchar blue = mapped[2];
    const int index = (int)get_global_id(1) * (int)work.size[0] + (int)get_global_id(0);
    if (!OXCL_PROVED(3) && index >= pixels_len32) { oxcl_fail(fault, 4, pixels_len, (ulong)index); return; }
    (*out)[0] = red;
    (*out)[1] = green;
    (*out)[2] = blue;
    (*out)[3] = pixels[index][3];
}
