#[device]
mod outer {
    pub use self::inner::{Mode, step as advance};

    pub const fn table() -> [u16; 4] {
        let mut table = [1; 4];
        let mut i = 1;
        while i < table.len() {
            table[i] = table[i - 1] * 3;
            i += 1;
        }
        table
    }

    pub static POWERS: [u16; 4] = table();
    pub type Word = u16;

    mod inner {
        use super::*;

        pub enum Mode { Up, Down }

        pub fn step(x: Word, mode: Mode) -> Word {
            use Mode::*;
            match mode { Up => x + POWERS[x as usize], Down => x - 1 }
        }
    }
}

#[kernel(T = [u16, u8], N = [2, 3], local_size = (4, 2))]
fn names<T: Copy + Into<u16>, const N: usize>(half: &[T; N], #[each] main: &mut outer::Word) {
    use outer::Mode;
    const FIRST: usize = 0;
    fn r#int(größe: u16) -> u16 { größe ^ 1 }
    *main = outer::advance(r#int(half[FIRST].into()), if N > 2 { Mode::Up } else { Mode::Down });
}
