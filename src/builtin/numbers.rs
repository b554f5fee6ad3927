//! Reads the numbers of an input that is known to be valid, with no checks and no allocation.

pub(super) struct Numbers<'a>(std::slice::Iter<'a, u8>);

impl<'a> Numbers<'a> {
    pub fn of(input: &'a str) -> Self {
        Self(input.as_bytes().iter())
    }

    pub fn take<const COUNT: usize>(&mut self) -> [usize; COUNT] {
        std::array::from_fn(|_| self.number())
    }

    fn number(&mut self) -> usize {
        let first = self.0.find(|byte| byte.is_ascii_digit());
        let mut value = first.map_or(0, |digit| usize::from(digit - b'0'));
        while let Some(digit @ b'0'..=b'9') = self.0.next() {
            value = value * 10 + usize::from(digit - b'0');
        }
        value
    }
}
