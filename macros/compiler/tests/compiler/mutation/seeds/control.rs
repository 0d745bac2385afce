#[device]
fn half(x: i32) -> Option<i32> {
    if x % 2 == 0 { Some(x / 2) } else { None }
}

#[kernel]
fn control(x: &[i32], y: &mut [i32]) {
    let i = global_id(0);
    let Some(&first) = x.get(i) else { return };
    let mut total = 0;
    'rows: for row in 0..=first {
        let mut left = row;
        while let Some(next) = half(left) && next > 0 {
            left = next;
            if left == 7 { continue 'rows; }
        }
        total += loop {
            match left {
                0 | 1 => break 2,
                n @ 2..=9 if n != total => left -= n,
                ..0 => break 'rows,
                _ => left /= 3,
            }
        };
    }
    assert!(total < 100, "{total} is over {}", 100);
    y[i] = 'sign: { if total < 0 { break 'sign -1; } (|| half(half(total)?))().unwrap_or(1) };
}
