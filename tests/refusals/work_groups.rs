use oxcl::prelude::*;

#[kernel]
fn in_a_branch(out: &mut [u32]) {
    if local_id(0) == 0 {
        barrier();
    }
    out[global_id(0)] = 1;
}

#[kernel]
fn after_a_return(x: &[f32], totals: &mut [f32]) {
    let i = global_id(0);
    if i >= x.len() {
        return;
    }
    let total = group::sum(x[i]);
    if local_id(0) == 0 {
        totals[group_id(0)] = total;
    }
}

#[device]
fn settle(rounds: u32) {
    for _ in 0..rounds {
        barrier();
    }
}

#[kernel]
fn in_a_helper(rounds: &mut [u32]) {
    settle(2);
    settle(rounds[0]);
}

#[kernel]
fn before_a_break(x: &[u32], out: &mut [u32]) {
    let mut mine = x[global_id(0)];
    loop {
        mine = subgroup::shuffle(mine, 0) / 2;
        if mine == 0 {
            break;
        }
    }
    out[global_id(0)] = mine;
}

#[kernel(padded)]
fn a_filled_local(out: &mut [u32]) {
    if in_range() {
        #[local]
        let ones = [1; 64];
        out[global_id(0)] = ones[local_id(0)];
    }
}

#[kernel]
fn a_certain_race(x: &[f32], total: &mut [f32]) {
    total[0] += x[global_id(0)];
}

fn main() {}
