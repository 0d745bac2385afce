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

#ifndef OXCL_SERIAL_ITEMS
#define OXCL_SERIAL_ITEMS 0
#endif

// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE (OXCL_SERIAL_ITEMS || get_work_dim() != 0)

// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
#endif

static uint oxcl_load_local_uint(volatile __local uint *p) {
#if defined(OXCL_PTX) || defined(OXCL_PLAIN_ATOMICS)
    return *p;
#else
    return atomic_add(p, 0);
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

#define FREE 0u
#define GROUP 256
#define Some 1
#define None 0

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void count_many_u32(
    __global const uint *restrict before, ulong before_offset, ulong before_len,
    __global const oxcl_buffer *restrict body_buffer, ulong body_offset, ulong body_len,
    __global const uint *restrict after, ulong after_offset, ulong after_len,
    __global uint *counts, ulong counts_offset, ulong counts_len,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, before_offset); OXCL_FIX(1, before_len); OXCL_FIX(2, body_offset); OXCL_FIX(3, body_len);
    OXCL_FIX(4, after_offset); OXCL_FIX(5, after_len); OXCL_FIX(6, counts_offset); OXCL_FIX(7, counts_len);
#endif
#ifdef OXCL_NO_OFFSETS
    before_offset = 0; body_offset = 0; after_offset = 0; counts_offset = 0;
#endif
    OXCL_START();
    __local uint owners[2048];
    __local uint slots[2048];
    __local uint group_failed[2];
    before += before_offset;
    __global const uint (*body)[4] = (__global const uint (*)[4])((__global char *)body_buffer
        + OXCL_MULTIPLE(body_offset, 16));
    after += after_offset;
    counts += counts_offset;

    uint turn = 0;
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {
        group_failed[0] = 0;
        group_failed[1] = 0;
    }
    bool failed = false;
    const int before_len32 = (int)before_len;
    const int body_len32 = (int)body_len;
    const int counts_len32 = (int)counts_len;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int i = (int)get_local_id(0);
    while (i < 2048) {
        owners[i] = 0;
        i = i + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int j = (int)get_local_id(0);
    while (j < 2048) {
        slots[j] = 0;
        j = j + 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int per_group = 32768;
    const int start = min((int)get_group_id(0) * per_group, body_len32);
    int value_len;
    __global const uint (*part)[4];
    if (start <= body_len32) {
        value_len = body_len32 - start;
        part = body + start;
    } else {
        part = 0;
        value_len = 0;
    }
    int part_len = min(per_group, value_len);
    if (part_len > value_len) {
        part = 0;
        part_len = 0;
    }
    int at = (int)get_local_id(0);
    while (at < part_len) {
        uint items[4];
        if ((size_t)part[at] % 16 == 0) {
            const uint4 vector = ((__global const uint4 *)part[at])[0];
            items[0] = vector.s0; items[1] = vector.s1; items[2] = vector.s2; items[3] = vector.s3;
        } else {
            #pragma unroll
            for (int k = 0; k < 4; k++) items[k] = part[at][k];
        }
        #pragma unroll
        for (int k = 0; k < 4; k++) {
            const uint word = items[k];
            for (uint within = 0; within < 1; within++) {
                const uint bin = word >> (within * 32);
                const int slot = (int)(bin % 2048);
                const uint tag = bin / 2048 + 1;
                uint owner = oxcl_load_local_uint(&owners[slot]);
                if (owner == FREE) {
                    const uint value_Err_0 = atomic_cmpxchg(&owners[slot], FREE, tag);
                    owner = value_Err_0 == FREE ? tag : value_Err_0;
                }
                if (owner == tag) {
                    atomic_add(&slots[slot], 1u);
                } else {
                    if (bin >= (uint)counts_len32) { oxcl_fail(fault, 1, counts_len, bin); failed = OXCL_TRUE; break; }
                    atomic_add(&counts[bin], 1u);
                }
            }
            if (failed) break;
        }
        if (failed) break;
        at = at + GROUP;
    }
    if (failed) {
        atomic_xchg(&group_failed[turn], 1u);
        goto done;
    }
    int value_tag;
    __global const uint *value;
    if ((int)get_global_id(0) < before_len32) {
        value_tag = Some;
        value = before + (int)get_global_id(0);
    } else {
        value_tag = None;
        value = 0;
    }
    const ulong value_2 = get_global_id(0) - before_len;
    int value_tag_2;
    __global const uint *value_3;
    if (value_2 < after_len) {
        value_tag_2 = Some;
        value_3 = after + (int)value_2;
    } else {
        value_tag_2 = None;
        value_3 = 0;
    }
    if (value_tag != Some) {
        value_tag = value_tag_2;
        value = value_3;
    }
    if (value_tag == Some) {
        const uint bin = *value;
        const int slot = (int)(bin % 2048);
        const uint tag = bin / 2048 + 1;
        uint owner = oxcl_load_local_uint(&owners[slot]);
        if (owner == FREE) {
            const uint value_Err_0 = atomic_cmpxchg(&owners[slot], FREE, tag);
            owner = value_Err_0 == FREE ? tag : value_Err_0;
        }
        if (owner == tag) {
            atomic_add(&slots[slot], 1u);
        } else {
            if (bin >= (uint)counts_len32) {
                oxcl_fail(fault, 1, counts_len, bin);
                atomic_xchg(&group_failed[turn], 1u);
                goto done;
            }
            atomic_add(&counts[bin], 1u);
        }
    }
done:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (group_failed[turn] != 0) return;
    turn ^= 1;
    const int value_4 = (int)get_local_id(0) < 2048 ? 2048 - (int)get_local_id(0) : 0;
    const int i_end = value_4 == 0 ? 0 : (int)((uint)(value_4 - 1) / 256) + 1;
    for (int k = 0; k < i_end; k++) {
        const int slot = (int)get_local_id(0) + k * GROUP;
        const uint owner = oxcl_load_local_uint(&owners[slot]);
        const uint count = oxcl_load_local_uint(&slots[slot]);
        if (owner != FREE) {
            const ulong index = (ulong)(owner - 1) * 2048 + (ulong)slot;
            if (index >= counts_len) { oxcl_fail(fault, 2, counts_len, index); break; }
            atomic_add(&counts[(int)index], count);
        }
    }
    OXCL_REJOIN();
}
