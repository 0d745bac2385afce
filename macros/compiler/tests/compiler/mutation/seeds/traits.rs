#[device]
mod shapes {
    use std::ops::{Add, Index};

    pub trait Measure {
        type Unit: Add<Output = Self::Unit> + Copy;
        const SIDES: usize = 1;
        fn side(&self, at: usize) -> Self::Unit;
        fn around(&self) -> Self::Unit {
            (1..Self::SIDES).fold(self.side(0), |sum, at| sum + self.side(at))
        }
    }

    pub struct Polygon<T, const N: usize>(pub [T; N]);

    impl<T, const N: usize> Index<usize> for Polygon<T, N> {
        type Output = T;
        fn index(&self, at: usize) -> &T { &self.0[at] }
    }

    impl<T, const N: usize> Measure for Polygon<T, N> where T: Copy + Add<Output = T> {
        type Unit = T;
        const SIDES: usize = N;
        fn side(&self, at: usize) -> T { self[at] }
    }

    pub struct Count(pub u32);

    impl Iterator for Count {
        type Item = u32;
        fn next(&mut self) -> Option<u32> { self.0 = self.0.checked_sub(1)?; Some(self.0) }
    }
}

#[kernel]
fn traits(n: u32, #[each] y: &mut u32) {
    for side in shapes::Count(n) {
        *y += <_ as shapes::Measure>::around(&shapes::Polygon([side, 2, n]));
    }
}
