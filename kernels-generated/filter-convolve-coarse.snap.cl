typedef struct {
    ulong size[3];
    int id[3];
} oxcl_work_item;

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

typedef uchar __attribute__((may_alias)) oxcl_1_bytes;
typedef ushort __attribute__((may_alias)) oxcl_2_bytes;
typedef uint __attribute__((may_alias)) oxcl_4_bytes;
typedef uint2 __attribute__((may_alias)) oxcl_8_bytes;
typedef uint4 __attribute__((may_alias)) oxcl_16_bytes;

// A run of bytes starts at a multiple of its length, so it moves in the widest pieces that divide that length.
// The private side is taken word by word, which lets a compiler keep it in registers.
#define OXCL_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (int)(count); i++)
#define OXCL_PIECE(bytes, run) ((__global oxcl_##bytes##_bytes *)(run))[oxcl_i]
#define OXCL_WORD(own, at) ((oxcl_4_bytes *)(own))[at]
#define OXCL_LOAD_RUN(own, run, bytes) \
    if ((bytes) % 16 == 0) { OXCL_EACH(oxcl_i, (bytes) / 16) { const uint4 oxcl_v = OXCL_PIECE(16, run); \
        OXCL_WORD(own, 4 * oxcl_i) = oxcl_v.x; OXCL_WORD(own, 4 * oxcl_i + 1) = oxcl_v.y; \
        OXCL_WORD(own, 4 * oxcl_i + 2) = oxcl_v.z; OXCL_WORD(own, 4 * oxcl_i + 3) = oxcl_v.w; } } \
    else if ((bytes) % 8 == 0) { OXCL_EACH(oxcl_i, (bytes) / 8) { const uint2 oxcl_v = OXCL_PIECE(8, run); \
        OXCL_WORD(own, 2 * oxcl_i) = oxcl_v.x; OXCL_WORD(own, 2 * oxcl_i + 1) = oxcl_v.y; } } \
    else if ((bytes) % 4 == 0) { OXCL_EACH(oxcl_i, (bytes) / 4) OXCL_WORD(own, oxcl_i) = OXCL_PIECE(4, run); } \
    else if ((bytes) % 2 == 0) { OXCL_EACH(oxcl_i, (bytes) / 2) ((oxcl_2_bytes *)(own))[oxcl_i] = OXCL_PIECE(2, run); } \
    else { OXCL_EACH(oxcl_i, bytes) ((oxcl_1_bytes *)(own))[oxcl_i] = OXCL_PIECE(1, run); }
#define OXCL_STORE_RUN(own, run, bytes) \
    if ((bytes) % 16 == 0) { OXCL_EACH(oxcl_i, (bytes) / 16) OXCL_PIECE(16, run) = (uint4)(OXCL_WORD(own, 4 * oxcl_i), \
        OXCL_WORD(own, 4 * oxcl_i + 1), OXCL_WORD(own, 4 * oxcl_i + 2), OXCL_WORD(own, 4 * oxcl_i + 3)); } \
    else if ((bytes) % 8 == 0) { OXCL_EACH(oxcl_i, (bytes) / 8) \
        OXCL_PIECE(8, run) = (uint2)(OXCL_WORD(own, 2 * oxcl_i), OXCL_WORD(own, 2 * oxcl_i + 1)); } \
    else if ((bytes) % 4 == 0) { OXCL_EACH(oxcl_i, (bytes) / 4) OXCL_PIECE(4, run) = OXCL_WORD(own, oxcl_i); } \
    else if ((bytes) % 2 == 0) { OXCL_EACH(oxcl_i, (bytes) / 2) OXCL_PIECE(2, run) = ((oxcl_2_bytes *)(own))[oxcl_i]; } \
    else { OXCL_EACH(oxcl_i, bytes) OXCL_PIECE(1, run) = ((oxcl_1_bytes *)(own))[oxcl_i]; }

// Along dimension 0 the elements of all the items are one run. Along another, each is its own.
#define OXCL_MOVE(move, own, first, step, count) \
    if (OXCL_AXIS == 0) { move(own, first, (count) * sizeof(own[0])) } \
    else { OXCL_EACH(oxcl_k, count) { move(own + oxcl_k, first + oxcl_k * step, sizeof(own[0])) } } (void)0
#define OXCL_LOAD(own, first, step, count) OXCL_MOVE(OXCL_LOAD_RUN, own, first, step, count)
#define OXCL_STORE(own, first, step, count) OXCL_MOVE(OXCL_STORE_RUN, own, first, step, count)

// Each work-item runs OXCL_ITEMS of the kernel's, which are neighbours along dimension OXCL_AXIS.
// The masks change nothing, but show the compiler that no id is negative.
static oxcl_work_item oxcl_first_item(oxcl_work work) {
    return (oxcl_work_item){{work.size[0], work.size[1], work.size[2]}, {
        (int)get_global_id(0) * (OXCL_AXIS == 0 ? OXCL_ITEMS : 1) & INT_MAX,
        work.size[1] == 1 ? 0 : (int)get_global_id(1) * (OXCL_AXIS == 1 ? OXCL_ITEMS : 1) & INT_MAX,
        work.size[2] == 1 ? 0 : (int)get_global_id(2) * (OXCL_AXIS == 2 ? OXCL_ITEMS : 1) & INT_MAX,
    }};
}

static bool oxcl_exists(oxcl_work_item item) {
    return ((uint)item.id[0] < (uint)item.size[0]) & ((uint)item.id[1] < (uint)item.size[1])
        & ((uint)item.id[2] < (uint)item.size[2]);
}

static int oxcl_number(oxcl_work_item item) {
    return (item.id[2] * (int)item.size[1] + item.id[1]) * (int)item.size[0] + item.id[0];
}

static int oxcl_step(oxcl_work_item item) {
    return (OXCL_AXIS > 0 ? (int)item.size[0] : 1) * (OXCL_AXIS > 1 ? (int)item.size[1] : 1);
}

typedef struct {
    int weights[3][3];
    int divisor;
} Filter;

__attribute__((always_inline))
static void convolve_item(__global const uchar (*pixels)[4], ulong pixels_len, Filter filter, uchar *out,
        oxcl_work_item item) {
    int sums[3] = {0};
    #pragma unroll
    for (int down = 0; down < 3; down++) {
        const int value = item.id[1] + down;
        const int row = min(value > 1 ? value - 1 : 0, (int)item.size[1] - 1);
        #pragma unroll
        for (int across = 0; across < 3; across++) {
            const int value_2 = item.id[0] + across;
            const int column = min(value_2 > 1 ? value_2 - 1 : 0, (int)item.size[0] - 1);
            uchar other[4];
            #pragma unroll
            for (int k = 0; k < 4; k++) other[k] = pixels[row * (int)item.size[0] + column][k];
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
    out[0] = red;
    out[1] = green;
    out[2] = blue;
    out[3] = pixels[item.id[1] * (int)item.size[0] + item.id[0]][3];
}

__kernel void convolve(
    __global const oxcl_buffer *restrict pixels_buffer, ulong pixels_offset, ulong pixels_len,
    Filter filter,
    __global oxcl_buffer *restrict out_buffer, ulong out_offset,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, pixels_offset); OXCL_FIX(1, pixels_len); OXCL_FIX(2, filter.divisor); OXCL_FIX(3, out_offset);
    OXCL_FIX(4, work.size[0]); OXCL_FIX(5, work.size[1]); OXCL_FIX(6, work.size[2]);
#endif
#ifdef OXCL_NO_OFFSETS
    pixels_offset = 0; out_offset = 0;
#endif
    oxcl_work_item item = oxcl_first_item(work);
    if (!oxcl_exists(item)) return;
    __global const uchar (*pixels)[4] = (__global const uchar (*)[4])((__global char *)pixels_buffer
        + OXCL_MULTIPLE(pixels_offset, 4));
    __global uchar (*out)[4] = (__global uchar (*)[4])((__global char *)out_buffer + OXCL_MULTIPLE(out_offset, 4));

    if ((int)item.size[OXCL_AXIS] % OXCL_ITEMS == 0 || item.id[OXCL_AXIS] + OXCL_ITEMS <= (int)item.size[OXCL_AXIS]) {
        const int first = oxcl_number(item), step = oxcl_step(item);
        uchar own_out[OXCL_ITEMS][4] __attribute__((aligned(16)));
        OXCL_LOAD(own_out, out + first, step, OXCL_ITEMS);
        #pragma unroll
        for (int k = 0; k < OXCL_ITEMS; k++) {
            convolve_item(pixels, pixels_len, filter, (own_out[k]), item);
            item.id[OXCL_AXIS]++;
        }
        OXCL_STORE(own_out, out + first, step, OXCL_ITEMS);
    } else {
        #pragma nounroll
        while (item.id[OXCL_AXIS] < (int)item.size[OXCL_AXIS]) {
            const int first = oxcl_number(item), step = oxcl_step(item);
            uchar own_out[1][4] __attribute__((aligned(16)));
            OXCL_LOAD(own_out, out + first, step, 1);
            #pragma unroll
            for (int k = 0; k < 1; k++) {
                convolve_item(pixels, pixels_len, filter, (own_out[k]), item);
                item.id[OXCL_AXIS]++;
            }
            OXCL_STORE(own_out, out + first, step, 1);
        }
    }
}
