#[device]
struct View<'a> {
    rest: &'a [u32],
    count: &'a mut usize,
}

#[device]
fn larger<'a>(a: &'a u32, b: &'a u32) -> &'a u32 {
    if a > b { a } else { b }
}

#[kernel]
fn references(x: &[u32], #[constant] key: &u32, y: &mut [u32]) {
    let (mut count, mut own) = (0, [[1, 2], [3, *key]]);
    let mut view = View { rest: &x[global_id(0)..], count: &mut count };
    while let [first, second, rest @ ..] = view.rest {
        own[*view.count % 2][1] += *larger(first, second);
        view.rest = rest;
        *view.count += 1;
    }
    let (left, right) = own.split_at_mut(1);
    core::mem::swap(&mut left[0], &mut right[0]);
    let ref mut last = own[1];
    last[0] = *larger(&last[1], &7) + b"abc"[count] as u32;
    y[2 * global_id(0)..][..2].copy_from_slice(&own[1]);
}
