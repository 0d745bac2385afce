__kernel void nbody(int n, __global const float4 *restrict bodies, __global float4 *restrict forces) {
    int i = get_global_id(0);
    if (i >= n) return;
    float3 me = bodies[i].xyz, force = 0;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - me;
        float nearness = native_rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
        force += d * (other.w * nearness * nearness * nearness);
    }
    forces[i] = (float4)(force, 0);
}
