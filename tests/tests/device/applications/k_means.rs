//! Lloyd's algorithm: items choose their nearest centre, then one group moves each centre.

use oxcl::prelude::*;
use oxcl_tests::device;

use space::Point;

#[device]
mod space {
    use std::iter::Sum;
    use std::ops::Add;

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    pub struct Point(pub [f32; 3]);

    impl Point {
        fn distance_squared(&self, other: &Self) -> f32 {
            self.0.iter().zip(&other.0).map(|(a, b)| (a - b) * (a - b)).sum()
        }

        pub fn nearest(&self, centres: &[Self]) -> Option<usize> {
            let distances = centres.iter().map(|centre| self.distance_squared(centre));
            distances.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(i, _)| i)
        }

        pub fn divided(self, count: usize) -> Self {
            Self(self.0.map(|x| x / count as f32))
        }
    }

    impl Add for Point {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
        }
    }

    impl Sum for Point {
        fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
            points.fold(Self::default(), Add::add)
        }
    }
}

#[kernel]
fn assign(#[each] point: &Point, #[constant] centres: &[Point], #[each] label: &mut usize, moved: &Atomic<u32>) {
    let nearest = point.nearest(centres).expect("there is no centre");
    if std::mem::replace(label, nearest) != nearest {
        moved.fetch_add(1);
    }
}

#[kernel(local_size = 16)]
fn recentre(points: &[Point], labels: &[usize], centres: &mut [Point]) {
    let cluster = group_id(0);
    let members = || {
        let share = points.iter().zip(labels).skip(local_id(0)).step_by(local_size(0));
        share.filter_map(|(&point, &label)| (label == cluster).then_some(point))
    };
    let count = group::sum(members().count());
    let total = group::reduce(members().sum::<Point>(), |a, b| a + b);
    if local_id(0) == 0 && count > 0 {
        centres[cluster] = total.divided(count);
    }
}

#[test]
fn every_round_matches_the_host() -> oxcl::Result<()> {
    // Whole coordinates add up exactly, in any order.
    let points: Vec<_> = (0..211).map(|i| Point([37, 59, 83].map(|step| (i * i * step % 101) as f32))).collect();
    let mut expected = points[..4].to_vec();

    let dev = device();
    let uploaded = dev.upload(&points)?;
    let mut centres = dev.upload(&expected)?;
    let mut labels = dev.filled(points.len(), usize::MAX)?;
    for round in 0..100 {
        let mut moved = dev.zeros::<u32>(1)?;
        assign::launch(dev, points.len(), &uploaded, &centres, &mut labels, &mut moved)?;
        recentre::launch(dev, Work::groups(expected.len()), &uploaded, &labels, &mut centres)?;

        let nearest: Vec<_> = points.iter().flat_map(|point| point.nearest(&expected)).collect();
        for (cluster, centre) in expected.iter_mut().enumerate() {
            let members = (0..points.len()).filter(|&i| nearest[i] == cluster);
            *centre = members.clone().map(|i| points[i]).sum::<Point>().divided(members.count());
        }
        assert_eq!(labels.to_vec()?, nearest);
        assert_eq!(centres.to_vec()?, expected);
        if moved.get(0)? == 0 {
            assert!(round > 1);
            return Ok(());
        }
    }
    panic!("the centres never settled");
}
