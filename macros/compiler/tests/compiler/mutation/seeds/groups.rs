#[device]
const TILE: usize = 64;

#[device]
fn mirrored(mine: u32) -> u32 {
    #[local]
    let mut tile: [u32; TILE] = uninit();
    tile[local_id(0)] = mine;
    barrier();
    tile[TILE - 1 - local_id(0)]
}

#[kernel(local_size = TILE, padded)]
fn groups(x: &[u32], rounds: u32, #[local] scratch: &mut [u32], total: &[Atomic<u32>]) {
    #[local]
    let bins: [Atomic<u32>; 4];
    #[local]
    let mut seen = [0u32; 8];
    let mut mine = if in_range() { x[global_id(0)] } else { 0 };
    for round in 0..rounds {
        scratch[local_id(0)] = mirrored(mine + round);
        bins[mine as usize % 4].fetch_add(1);
        seen[local_id(0) % 8] = round;
        mine = group::sum(mine / round);
    }
    if local_id(0) == 0 {
        total[group_id(0)].fetch_max(mine + bins[1].load() + seen[2] + scratch[3]);
    }
}
