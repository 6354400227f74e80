//! The number types that a graph's costs may have.

use crate::limits::WEIGHT_BITS;

/// A cost on a graph: `f32`, `f64`, or any integer of up to 64 bits. The trait is sealed.
pub trait Distance: Arithmetic {}

/// Public only to bound [`Distance`]; it is not exported.
#[expect(unnameable_types, reason = "it is sealed")]
pub trait Arithmetic: Copy + PartialOrd + Default {
    /// The sum, unless it overflows.
    fn plus(self, step: Self) -> Option<Self>;

    fn is_infinite(self) -> bool;

    fn exceeds(self, limit: u64) -> bool;

    /// A key that sorts as `self + estimate * weight` does, with the weight in fixed point.
    fn key(self, estimate: Self, weight: u64) -> u64;
}

/// False for NaN too.
#[inline(always)]
pub(crate) fn is_valid<C: Distance>(cost: C) -> bool {
    cost >= C::default()
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Distance for $integer {}

        impl Arithmetic for $integer {
            #[inline(always)]
            fn plus(self, step: Self) -> Option<Self> {
                self.checked_add(step)
            }

            #[inline(always)]
            fn is_infinite(self) -> bool {
                false
            }

            #[inline(always)]
            fn exceeds(self, limit: u64) -> bool {
                self as u64 > limit
            }

            #[inline(always)]
            fn key(self, estimate: Self, weight: u64) -> u64 {
                let key = self as u128 + ((estimate as u128 * u128::from(weight)) >> WEIGHT_BITS);
                key.try_into().unwrap_or(u64::MAX)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Distance for $float {}

        impl Arithmetic for $float {
            #[inline(always)]
            fn plus(self, step: Self) -> Option<Self> {
                Some(self + step).filter(|sum| sum.is_finite())
            }

            #[inline(always)]
            fn is_infinite(self) -> bool {
                self == Self::INFINITY
            }

            #[inline(always)]
            fn exceeds(self, limit: u64) -> bool {
                f64::from(self) > limit as f64
            }

            #[inline(always)]
            fn key(self, estimate: Self, weight: u64) -> u64 {
                // Floats from positive zero up sort as their bits do.
                let key = self + estimate * (weight as Self / (1 << WEIGHT_BITS) as Self);
                key.to_bits().into()
            }
        }
    )*};
}
floats!(f32 f64);
