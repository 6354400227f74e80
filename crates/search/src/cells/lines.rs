//! The open cells as rows of bits, scanned a word at a time.

/// Zero bytes at both ends, so that a word can be read around any cell.
const MARGIN: usize = 8;

/// One bit a cell, set where it is open, inside a blocked border. Transposed, it serves columns.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    bytes: Vec<u8>,
    stride: usize,
}

impl Lines {
    pub fn new(length: u32, count: u32) -> Self {
        let stride = length as usize / 8 + 1;
        Self { bytes: vec![0; stride * (count as usize + 2) + 2 * MARGIN], stride }
    }

    #[inline]
    pub fn set(&mut self, along: u32, line: u32, open: bool) {
        let position = self.position(along, line);
        let byte = &mut self.bytes[position / 8];
        *byte = *byte & !(1 << (position % 8)) | u8::from(open) << (position % 8);
    }

    #[inline(always)]
    pub fn position(&self, along: u32, line: u32) -> usize {
        (MARGIN + (line as usize + 1) * self.stride) * 8 + along as usize
    }

    /// The 64 cells from a byte on, and those in the lines on either side.
    #[inline(always)]
    fn words(&self, byte: usize) -> [u64; 3] {
        [byte, byte - self.stride, byte + self.stride].map(
            #[inline(always)]
            |at| u64::from_le_bytes(self.bytes[at..at + 8].try_into().expect("eight bytes")),
        )
    }

    /// Runs along a line to the first cell that is blocked, or has an opening beside it that the cell
    /// before lacked. Returns the distance to that cell, and whether it is open.
    #[inline(always)]
    pub fn scan(&self, from: usize, forwards: bool) -> (u32, bool) {
        // Words overlap by a byte, as a cell is judged together with the one before it.
        if forwards {
            let (mut byte, mut ahead) = (from / 8, !1 << (from % 8));
            loop {
                let [line, left, right] = self.words(byte);
                let stops = (!line | left & !(left << 1) | right & !(right << 1)) & ahead;
                if stops != 0 {
                    let bit = stops.trailing_zeros() as usize;
                    return ((byte * 8 + bit - from) as u32, line >> bit & 1 != 0);
                }
                (byte, ahead) = (byte + 7, !0 << 8);
            }
        } else {
            let (mut byte, mut ahead) = (from / 8 - 7, !0 >> (8 - from % 8));
            loop {
                let [line, left, right] = self.words(byte);
                let stops = (!line | left & !(left >> 1) | right & !(right >> 1)) & ahead;
                if stops != 0 {
                    let bit = stops.ilog2() as usize;
                    return ((from - byte * 8 - bit) as u32, line >> bit & 1 != 0);
                }
                (byte, ahead) = (byte - 7, !0 >> 8);
            }
        }
    }
}
