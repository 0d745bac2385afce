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
#ifdef OXCL_KNOWN
    OXCL_FIX(0, pixels_offset); OXCL_FIX(1, filter.divisor); OXCL_FIX(2, out_offset); OXCL_FIX(3, work.size[0]);
    OXCL_FIX(4, work.size[1]);
#endif
#ifdef OXCL_NO_OFFSETS
    pixels_offset = 0; out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    __global const uchar (*pixels)[4] = (__global const uchar (*)[4])((__global char *)pixels_buffer
        + OXCL_MULTIPLE(pixels_offset, 4));
    __global uchar (*out)[4] = (__global uchar (*)[4])((__global char *)out_buffer + OXCL_MULTIPLE(out_offset, 4))
        + oxcl_item(work);

    int sums[3] = {0};
    #pragma unroll
    for (int down = 0; down < 3; down++) {
        const int value = (int)get_global_id(1) + down;
        const int row = min(value > 1 ? value - 1 : 0, (int)work.size[1] - 1);
        #pragma unroll
        for (int across = 0; across < 3; across++) {
            const int value_2 = (int)get_global_id(0) + across;
            const int column = min(value_2 > 1 ? value_2 - 1 : 0, (int)work.size[0] - 1);
            uchar other[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) other[k] = pixels[row * (int)work.size[0] + column][k];
            #pragma unroll
            for (int i = 0; i < 3; i++) {
                const uchar channel = other[i];
                sums[i] += (uint)filter.weights[down][across] * (int)channel;
            }
        }
    }
    uchar mapped[3];
    #pragma unroll
    for (int i = 0; i < 3; i++) {
        mapped[i] = (uchar)min(max((int)((uint)sums[i] + filter.divisor / 2) / filter.divisor, 0), 255);
    }
    const uchar red = mapped[0];
    const uchar green = mapped[1];
    const uchar blue = mapped[2];
    (*out)[0] = red;
    (*out)[1] = green;
    (*out)[2] = blue;
    (*out)[3] = pixels[(int)get_global_id(1) * (int)work.size[0] + (int)get_global_id(0)][3];
}
