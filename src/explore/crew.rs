//! A set of a run's devices, by their index.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Crew(u128);

impl Crew {
    /// The most devices that one run can have.
    pub const CAPACITY: usize = u128::BITS as usize;

    pub fn of(device: usize) -> Crew {
        Crew(1 << device)
    }

    pub fn with(self, other: Crew) -> Crew {
        Crew(self.0 | other.0)
    }

    pub fn without(self, other: Crew) -> Crew {
        Crew(self.0 & !other.0)
    }

    pub fn includes(self, other: Crew) -> bool {
        other.without(self).is_empty()
    }

    pub fn meets(self, other: Crew) -> bool {
        self.0 & other.0 != 0
    }

    pub fn has(self, device: usize) -> bool {
        self.meets(Crew::of(device))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u128::BITS - self.0.leading_zeros()) as usize).filter(move |&device| self.has(device))
    }
}

impl FromIterator<usize> for Crew {
    fn from_iter<I: IntoIterator<Item = usize>>(devices: I) -> Crew {
        devices.into_iter().map(Crew::of).fold(Crew::default(), Crew::with)
    }
}
