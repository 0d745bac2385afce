//! Iterators: their items, their closures' side effects in order, and their state afterwards.

use std::iter;
use std::ops::ControlFlow;

use oxcl::prelude::*;

use super::compare::noise;
use super::digest::{Digest, digest, looped, mix};

/// A length, two small numbers, and the elements.
fn inputs() -> Vec<[u8; 12]> {
    let mut noise = noise();
    (0..60).map(|round| std::array::from_fn(|i| if i == 0 { round % 10 } else { (noise() % 6) as u8 })).collect()
}

#[device]
fn folded<T: Digest>(items: impl Iterator<Item = T>) -> u64 {
    items.fold(0, |all, item| mix(all, digest(item)))
}

/// Stops a search part of the way, takes one step, and then loops over the rest.
#[device]
fn resumed<T: Digest>(mut items: impl Iterator<Item = T>) -> u64 {
    let hint = items.size_hint();
    let found = items.find(|item| digest(item) % 3 == 0);
    digest((hint, (found, items.next()), looped(items)))
}

/// The same from the back.
#[device]
fn backwards<T: Digest>(mut items: impl DoubleEndedIterator<Item = T>) -> u64 {
    let found = items.rfind(|item| digest(item) % 3 == 0);
    digest((found, (items.next(), items.next_back()), looped(items.rev())))
}

/// Notes each value that passes through it.
#[device]
fn noted<T: Digest>(log: &Atomic<u32>, x: T) -> T {
    log.store(mix(log.load().into(), digest(&x)) as u32);
    x
}

/// A table in which each iterator is consumed in each of the given ways.
macro_rules! iterators {
    ($name:ident, $consume:expr, |$s:ident, $m:ident, $n:ident, $log:ident, $noisy:ident| [$($items:expr,)*]) => {
        table!($name, inputs(), |input: [u8; 12], $log| {
            let ($s, $m, $n) = (&input[3..][..input[0] as usize], input[1] as usize, input[2] as usize);
            let $noisy = $s.iter().map(|&x| noted($log, x));
        } [$(($consume($items), $log.load()),)*]);
    };
}

#[device]
fn forwards<T: Digest>(items: impl Iterator<Item = T> + Clone) -> u64 {
    digest((folded(items.clone()), resumed(items)))
}

#[device]
fn both_ways<T: Digest>(items: impl DoubleEndedIterator<Item = T> + Clone) -> u64 {
    digest((forwards(items.clone()), backwards(items)))
}

iterators!(double_ended, both_ways, |s, m, n, log, noisy| [
    m..n + 3,
    m as i8 * -32..=n as i8 - 120,
    250 + m as u8..=u8::MAX,
    u128::MAX - m as u128..=u128::MAX,
    '\u{d7fd}'..='\u{e001}',
    'a'..char::from(b'a' + m as u8),
    s.iter().skip(m).step_by(n),
    s.iter().copied().enumerate().take(m + 2).skip(n),
    s.iter().cloned().rev().zip(m..7),
    noisy.skip(m).enumerate(),
    noisy.take(m),
    noisy.step_by(n + 1),
    noisy.zip(0..20),
    noisy.rev().filter(|x| noted(log, x % 2 == 0)),
    s.iter().filter_map(|x| x.checked_sub(2)).inspect(|x| _ = noted(log, x)),
    noisy.chain([7, 8]).fuse(),
    (0..m).flat_map(|i| noted(log, i)..n),
]);

iterators!(single_ended, forwards, |s, m, n, log, noisy| [
    (u64::MAX - 3..).step_by(usize::MAX / 3).skip(m).take(n),
    (0..=u64::MAX).step_by(usize::MAX / (m + 1)),
    (i64::MIN..=i64::MAX).rev().skip(usize::MAX - m),
    (0..u128::MAX).step_by(usize::MAX).take(n),
    noisy.filter(|x| x % 2 == 0).skip(m / 2).enumerate(),
    noisy.filter(|x| x % 2 == 0).take(m).zip(1..),
    noisy.skip_while(|&x| noted(log, x < 3)),
    noisy.take_while(|&x| noted(log, x < 5)),
    noisy.map_while(|x| x.checked_sub(1)),
    noisy.scan(0, |sum, x| (*sum < 9).then(|| {
        *sum += x;
        *sum
    })),
    noisy.cycle().take(m + n),
    s.iter().chain(s).step_by(n + 1),
    s.chunks(m + 1).map(|part| part.iter().skip(1)).flatten().skip(1).peekable(),
    iter::successors(Some(m), |&x| (x < 9).then(|| noted(log, x + 2))),
    iter::chain(iter::once(m), iter::repeat_n(n, m)).chain(iter::empty()),
    iter::zip(iter::repeat(m), s),
    iter::repeat_with(|| noted(log, log.load())).take(m),
]);

iterators!(consumers, digest, |s, m, n, log, noisy| [
    (noisy.clone().count(), noisy.last()),
    (s.iter().count(), s.iter().last(), s.iter().len()),
    (noisy.clone().sum::<u8>(), s.iter().product::<u8>(), s.iter().map(|&x| -f32::from(x)).sum::<f32>()),
    (
        noisy.clone().map(|x| x.checked_sub(1)).sum::<Option<u8>>(),
        noisy.map(|x| x.checked_sub(1)).product::<Option<u8>>()
    ),
    {
        let mut it = noisy;
        (it.nth(m), it.nth_back(n), it.len())
    },
    {
        let mut it = noisy;
        (it.any(|x| x == 2), it.all(|x| x > 0), it.next())
    },
    {
        let mut it = noisy;
        (it.position(|x| x == 2), it.rposition(|x| x == 1), looped(it))
    },
    {
        let mut it = noisy.filter(|&x| x > 0);
        (it.position(|x| x == 2), it.find_map(|x| x.checked_sub(4)), it.next())
    },
    {
        let mut it = noisy;
        (looped(it.by_ref().take(m)), looped(it.by_ref().take_while(|&x| x < 4)), it.next())
    },
    {
        let mut it = noisy;
        (looped(it.by_ref().zip(0..m)), it.next())
    },
    {
        let mut it = m..=n;
        (it.any(|i| i == 3), it.is_empty(), it.next())
    },
    {
        let mut it = noisy;
        (it.try_fold(250u8, |sum, x| sum.checked_add(x)), it.try_rfold(9, u8::checked_sub), it.next())
    },
    noisy
        .clone()
        .try_for_each(|x| if x == 3 { ControlFlow::Break(x) } else { ControlFlow::Continue(()) })
        .break_value(),
    (noisy.clone().reduce(|a, b| a * 3 + b), noisy.rfold(0, |a, b| a * 3 + b)),
    noisy.for_each(|x| _ = noted(log, x + 1)),
    (noisy.clone().min(), noisy.max()),
    (s.iter().enumerate().min_by_key(|x| noted(log, x.1)), s.iter().enumerate().max_by_key(|x| noted(log, x.1))),
    (s.iter().enumerate().min_by(|a, b| a.1.cmp(b.1)), s.iter().enumerate().max_by(|a, b| a.1.cmp(b.1))),
    (noisy.clone().cmp([1, 2]), noisy.partial_cmp(0..m as u8)),
    [
        s.iter().eq(&s[..m]),
        s.iter().ne(&s[..m]),
        s.iter().lt(&[2]),
        s.iter().le(&[2]),
        s.iter().gt(&[2]),
        s.iter().ge(&[2])
    ],
    [noisy.clone().is_sorted(), s.iter().is_sorted_by(|a, b| a >= b), noisy.is_sorted_by_key(|x| x / 5)],
    {
        let mut it = noisy.peekable();
        (it.peek().copied(), it.peek_mut().map(|x| *x += 1), looped(it.rev()))
    },
    {
        let mut it = noisy.peekable();
        (it.next_if(|&x| x < 3), it.next_if_eq(&4), it.next())
    },
    {
        let mut it = noisy.peekable();
        (it.next_if_map(|x| x.checked_sub(3).ok_or(9)), it.next_if_map_mut(|x| x.checked_sub(3)))
    },
    {
        let mut left = m;
        looped(iter::from_fn(move || {
            left = left.checked_sub(1)?;
            Some(left)
        }))
    },
    looped(iter::once_with(|| noted(log, m)).take(n)),
    looped(s.into_iter().zip(s).map(|(a, b)| a * b)),
]);
