//! Slices and `Option` in place of `string.h`: a reference is private to its work-item, whatever memory it points into.

use oxcl::prelude::*;

/// Where `needle` first occurs in `haystack`.
#[device]
fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let last = haystack.len().checked_sub(needle.len())?;
    (0..=last).find(|&at| needle.iter().zip(&haystack[at..]).all(|(a, b)| a == b))
}

/// String `i` is `text[starts[i]..starts[i + 1]]`. Matches of one pattern do not overlap.
#[kernel]
fn count_matches(text: &[u8], starts: &[usize], #[constant] patterns: &[[u8; 3]], counts: &mut [usize]) {
    let i = global_id(0);
    let mut count = 0;
    for pattern in patterns {
        // All work-items share the bytes, but each has a `rest` of its own to move along them.
        let mut rest = &text[starts[i]..starts[i + 1]];
        while let Some(at) = find(rest, pattern) {
            count += 1;
            rest = &rest[at + pattern.len()..];
        }
    }
    counts[i] = count;
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let words = ["banana", "bandana", "an", "cabana", "nab", "", "ananas"];
    let wanted = ["ana", "ban", "nab"];
    let (mut text, mut starts, mut expected) = (String::new(), vec![0], vec![]);
    for i in 0..1000 {
        let string: String = (0..i % 23).map(|k| words[(i + k * k) % words.len()]).collect();
        expected.push(wanted.iter().flat_map(|pattern| string.matches(pattern)).count());
        text += &string;
        starts.push(text.len());
    }

    let dev = Device::best()?;
    let text = dev.upload(text.as_bytes())?;
    let starts = dev.upload(&starts)?;
    let patterns = dev.upload(wanted.concat().as_bytes().as_chunks::<3>().0)?;
    let mut counts = dev.zeros::<usize>(expected.len())?;
    count_matches::launch(&dev, counts.len(), &text, &starts, &patterns, &mut counts)?;

    assert_eq!(counts.to_vec()?, expected);
    println!("found {} matches", expected.iter().sum::<usize>());
    Ok(())
}
