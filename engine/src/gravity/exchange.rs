//! The inner loop of `direct` and of the tree's near field: a few bodies, each spread over a
//! register, meet a run of others, and each distance serves both bodies of its pair.
//!
//! An attraction is some forty cycles in coming, and a processor cannot look far enough past the
//! sums that wait for it to keep busy. So distances are found several registers before their use, and
//! become attractions then or somewhat later.

use super::law::Law;
use crate::lanes::{Lanes, V3};

/// How many registers ahead. A shorter run gains nothing.
const AHEAD: usize = 8;

/// The others, as columns. `gm` sets their number.
pub(super) struct Run<'a, L> {
    pub position: [&'a [L]; 3],
    pub gm: &'a [L],
    pub acceleration: [&'a mut [L]; 3],
}

impl<L: Lanes> Run<'_, L> {
    /// Adds the pulls of the bodies at `places` to the run's accelerations, and returns the run's
    /// pull on each of them, still to be summed across its lanes.
    #[inline(always)]
    pub fn exchange<const ROWS: usize>(
        &mut self,
        law: Law<L>,
        places: [V3<L>; ROWS],
        gm: [L; ROWS],
    ) -> [V3<L>; ROWS] {
        // Slices of one length let the loop run without bounds checks.
        let (len, [x, y, z]) = (self.gm.len(), self.position);
        let position = [&x[..len], &y[..len], &z[..len]];
        let [x, y, z] = &mut self.acceleration;
        let mut acceleration = [&mut x[..len], &mut y[..len], &mut z[..len]];

        let sums = [V3::zero(); ROWS];
        let mut rows = Rows { places, gm, sums };
        if len <= AHEAD {
            for (block, &gm) in self.gm.iter().enumerate() {
                let (others, mut attractions) = (V3::at(position, block), [L::of(0.0); ROWS]);
                for (attraction, place) in attractions.iter_mut().zip(places) {
                    *attraction = law.attraction(others - place);
                }
                rows.meet(others, gm, attractions, &mut acceleration, block);
            }
            return rows.sums;
        }

        let unit = L::of(L::CUBES_UNIT);
        for gm in &mut rows.gm {
            *gm = *gm * unit;
        }
        let mut ahead = [[L::of(0.0); ROWS]; AHEAD];
        let cubes = AHEAD - L::CUBES_LAG;
        for (block, squares) in ahead.iter_mut().enumerate() {
            *squares = law.distances2(V3::at(position, block), &places);
            if block < cubes {
                L::inverse_cubes(squares);
            }
        }
        for (block, &gm) in self.gm.iter().enumerate() {
            let mut attractions = ahead[block % AHEAD];
            if cubes == 0 {
                L::inverse_cubes(&mut attractions);
            }
            if block + AHEAD < len {
                ahead[block % AHEAD] = law.distances2(V3::at(position, block + AHEAD), &places);
            }
            if cubes > 0 && block + cubes < len {
                L::inverse_cubes(&mut ahead[(block + cubes) % AHEAD]);
            }
            let others = V3::at(position, block);
            rows.meet(others, gm, attractions, &mut acceleration, block);
        }
        for sum in &mut rows.sums {
            *sum = *sum * unit;
        }
        rows.sums
    }
}

struct Rows<L, const ROWS: usize> {
    places: [V3<L>; ROWS],
    gm: [L; ROWS],
    sums: [V3<L>; ROWS],
}

impl<L: Lanes, const ROWS: usize> Rows<L, ROWS> {
    /// With one register of the run, which is at `block` of `acceleration`.
    #[inline(always)]
    fn meet(
        &mut self,
        others: V3<L>,
        gm: L,
        attractions: [L; ROWS],
        acceleration: &mut [&mut [L]; 3],
        block: usize,
    ) {
        let mut reaction = V3::at([acceleration[0], acceleration[1], acceleration[2]], block);
        for (row, attraction) in attractions.into_iter().enumerate() {
            let d = others - self.places[row];
            self.sums[row] = d.mul_add(attraction * gm, self.sums[row]);
            reaction = d.neg_mul_add(attraction * self.gm[row], reaction);
        }
        reaction.store(acceleration, block);
    }
}
