//! A bare name that is not what oxcl took it for.

use oxcl::prelude::*;

mod constant {
    use super::*;

    const PI: f32 = 3.0;

    #[kernel]
    fn circle(#[each] x: &mut f32) {
        *x *= PI;
    }
}

mod function {
    use super::*;

    fn swap(a: &mut u32, b: &mut u32) {
        *a += *b;
    }

    #[kernel]
    fn exchange(#[each] a: &mut u32, #[each] b: &mut u32) {
        swap(a, b);
    }
}

mod built_in {
    use super::*;

    fn global_id(dimension: usize) -> usize {
        dimension
    }

    #[kernel]
    fn clear(x: &mut [u32]) {
        x[global_id(0)] = 0;
    }
}

mod module {
    use super::*;

    mod group {
        pub fn sum(x: u32) -> u32 {
            x
        }
    }

    #[device]
    fn summed(x: u32) -> u32 {
        group::sum(x)
    }
}

mod std_macro {
    use super::*;

    macro_rules! assert {
        ($condition:expr) => {
            let _ = $condition;
        };
    }

    #[kernel]
    fn checked(x: u32) {
        assert!(x > 0);
    }
}

mod inner_glob {
    pub fn twice(x: u32) -> u32 {
        3 * x
    }

    #[oxcl::device]
    mod marked {
        fn twice(x: u32) -> u32 {
            2 * x
        }

        fn hidden(x: u32) -> u32 {
            use crate::inner_glob::*;
            twice(x)
        }
    }
}

fn main() {}
