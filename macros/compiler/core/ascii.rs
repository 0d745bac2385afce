//! ASCII, in bytes, slices of them and characters.

impl u8 {
    pub fn is_ascii(&self) -> bool { *self < 0x80 }
    pub fn is_ascii_uppercase(&self) -> bool { matches!(*self, b'A'..=b'Z') }
    pub fn is_ascii_lowercase(&self) -> bool { matches!(*self, b'a'..=b'z') }
    pub fn is_ascii_alphabetic(&self) -> bool { matches!(*self, b'A'..=b'Z' | b'a'..=b'z') }
    pub fn is_ascii_digit(&self) -> bool { matches!(*self, b'0'..=b'9') }
    pub fn is_ascii_alphanumeric(&self) -> bool { matches!(*self, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z') }
    pub fn is_ascii_hexdigit(&self) -> bool { matches!(*self, b'0'..=b'9' | b'A'..=b'F' | b'a'..=b'f') }

    pub fn is_ascii_punctuation(&self) -> bool {
        matches!(*self, b'!'..=b'/' | b':'..=b'@' | b'['..=b'`' | b'{'..=b'~')
    }

    pub fn is_ascii_graphic(&self) -> bool { matches!(*self, b'!'..=b'~') }
    pub fn is_ascii_whitespace(&self) -> bool { matches!(*self, b' ' | b'\t' | b'\n' | b'\x0c' | b'\r') }
    pub fn is_ascii_control(&self) -> bool { matches!(*self, 0..=0x1f | 0x7f) }

    pub fn to_ascii_uppercase(&self) -> u8 { if self.is_ascii_lowercase() { *self - 32 } else { *self } }
    pub fn to_ascii_lowercase(&self) -> u8 { if self.is_ascii_uppercase() { *self + 32 } else { *self } }
    pub fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase() }
    pub fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase() }
    pub fn eq_ignore_ascii_case(&self, other: &u8) -> bool { self.to_ascii_lowercase() == other.to_ascii_lowercase() }
}

impl char {
    /// The byte, or one that is not ASCII either.
    fn __byte(&self) -> u8 { intrinsics::min(*self as u32, 0x80) as u8 }

    pub fn is_ascii(&self) -> bool { (*self as u32) < 0x80 }
    pub fn is_ascii_uppercase(&self) -> bool { self.__byte().is_ascii_uppercase() }
    pub fn is_ascii_lowercase(&self) -> bool { self.__byte().is_ascii_lowercase() }
    pub fn is_ascii_alphabetic(&self) -> bool { self.__byte().is_ascii_alphabetic() }
    pub fn is_ascii_digit(&self) -> bool { self.__byte().is_ascii_digit() }
    pub fn is_ascii_alphanumeric(&self) -> bool { self.__byte().is_ascii_alphanumeric() }
    pub fn is_ascii_hexdigit(&self) -> bool { self.__byte().is_ascii_hexdigit() }
    pub fn is_ascii_punctuation(&self) -> bool { self.__byte().is_ascii_punctuation() }
    pub fn is_ascii_graphic(&self) -> bool { self.__byte().is_ascii_graphic() }
    pub fn is_ascii_whitespace(&self) -> bool { self.__byte().is_ascii_whitespace() }
    pub fn is_ascii_control(&self) -> bool { self.__byte().is_ascii_control() }

    pub fn to_ascii_uppercase(&self) -> char {
        if self.is_ascii_lowercase() { (*self as u8 - 32) as char } else { *self }
    }

    pub fn to_ascii_lowercase(&self) -> char {
        if self.is_ascii_uppercase() { (*self as u8 + 32) as char } else { *self }
    }

    pub fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase() }
    pub fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase() }
    pub fn eq_ignore_ascii_case(&self, other: &char) -> bool { self.to_ascii_lowercase() == other.to_ascii_lowercase() }
}

impl [u8] {
    pub fn is_ascii(&self) -> bool { self.iter().all(|byte| *byte < 0x80) }
    pub fn make_ascii_uppercase(&mut self) { for byte in self { byte.make_ascii_uppercase() } }
    pub fn make_ascii_lowercase(&mut self) { for byte in self { byte.make_ascii_lowercase() } }
    pub fn trim_ascii(&self) -> &[u8] { self.trim_ascii_start().trim_ascii_end() }

    pub fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    pub fn trim_ascii_start(&self) -> &[u8] {
        let start = self.iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(self.len());
        part(self, start, self.len() - start)
    }

    pub fn trim_ascii_end(&self) -> &[u8] {
        part(self, 0, self.iter().rposition(|byte| !byte.is_ascii_whitespace()).map_or(0, |last| last + 1))
    }
}
