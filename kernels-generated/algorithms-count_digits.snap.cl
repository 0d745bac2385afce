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

// This loop never runs. It keeps PoCL 7 from repeating loads after barriers.
#ifdef OXCL_KEEP_LOADS
#define OXCL_START() for (volatile int oxcl_never = 0; oxcl_never;) { barrier(CLK_LOCAL_MEM_FENCE); \
    if (oxcl_never == 2) break; barrier(CLK_LOCAL_MEM_FENCE); } barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_START()
#endif

// PoCL may send all items one way at a branch straight after a single barrier.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define barrier(fences) (barrier(fences), barrier(fences))
#endif

// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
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

static uint oxcl_load_local_uint(volatile __local uint *p) {
#if defined(OXCL_PTX) || defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atomic_add(p, 0);
#endif
}

#define GROUP 256UL

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static ulong Digit_of_u32(Digit_u32 self, uint bits) {
    return (ulong)(uchar)(Order_key_u32((Order_u32){.negative = self.order.negative, .positive = self.order.positive},
        bits) >> self.shift);
}

static void put_u64(__global ulong *all, ulong all_len, ulong at, ulong value) {
    if (at < all_len) {
        all[at] = value;
    }
}

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void count_digits_u32_256(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    ulong chunk,
    Digit_u32 digit,
    __global ulong *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, chunk); OXCL_FIX(3, digit.order.negative);
    OXCL_FIX(4, digit.order.positive); OXCL_FIX(5, digit.shift); OXCL_FIX(6, counts_offset); OXCL_FIX(7, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; counts_offset = 0;
#endif
    OXCL_START();
    __local uint own[256];
    __local uint group_failed[2];
    keys += keys_offset;
    counts += counts_offset;

    uint turn = 0;
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
        group_failed[0] = 0;
        group_failed[1] = 0;
    }
    const ulong start = min(get_group_id(0) * chunk, keys_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start <= keys_len) {
        value_len = keys_len - start;
        part_u32 = keys + start;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(chunk, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ulong i = get_local_id(0);
    while (i < 256) {
        own[i] = 0;
        i += 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ulong at = get_local_id(0);
    while (at < part_u32_len) {
        const ulong Digit_of_u32_result = Digit_of_u32(digit, part_u32[at]);
        if (Digit_of_u32_result >= 256) {
            oxcl_fail(fault, 1, 256, Digit_of_u32_result);
            atomic_xchg(&group_failed[turn], 1u);
            break;
        }
        atomic_add(&own[Digit_of_u32_result], 1u);
        at += GROUP;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    put_u64(counts, counts_len, (ulong)get_local_id(0) * get_num_groups(0) + get_group_id(0),
        (ulong)oxcl_load_local_uint(&own[get_local_id(0)]));
    OXCL_REJOIN();
}
