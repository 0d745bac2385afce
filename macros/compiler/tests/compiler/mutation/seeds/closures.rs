#[device]
fn twice(mut f: impl FnMut(u32) -> u32, x: u32) -> u32 {
    let y = f(x);
    f(y)
}

#[device]
fn scaled(by: u32) -> impl Fn(&u32) -> u32 {
    move |x| x * by
}

#[kernel]
fn closures(x: &[u32], n: usize, #[each] y: &mut u32) {
    let mut calls = 0;
    let a = twice(|v| { calls += 1; v + calls }, x[n]);
    let b: u32 = x.iter().skip(1).map(scaled(3)).filter(|v| v % 2 == 0).take(n).sum();
    let squares: [u32; 3] = core::array::from_fn(|i| (i * i) as u32);
    for (i, (p, q)) in squares.iter().zip(x).enumerate().rev() {
        *y += p * q + i as u32;
    }
    *y += a + b + calls;
}
