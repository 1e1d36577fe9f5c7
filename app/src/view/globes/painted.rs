//! The surfaces that have been painted for a scene, so that each frame need not paint them again.

use std::sync::{Arc, Mutex, PoisonError};

use universe_render_vk::{MAX_GLOBES, Surface};

use super::worlds::Variety;

/// Those of the window's frame and of a film's: 19 MB, and more on the device. Dragging through a
/// body's colours paints one at each frame.
const MOST: usize = 2 * MAX_GLOBES;

/// The one used last is last. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Painted(Arc<Mutex<Vec<(Variety, Surface)>>>);

impl Painted {
    pub(super) fn get(&self, variety: Variety, paint: fn(Variety) -> Surface) -> Surface {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let surface = match kept.iter().position(|(own, _)| *own == variety) {
            Some(place) => kept.remove(place).1,
            None => paint(variety),
        };
        if kept.len() == MOST {
            kept.remove(0);
        }
        kept.push((variety, surface.clone()));
        surface
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::globes::World;

    #[test]
    fn a_map_lasts_while_it_is_in_use_and_no_longer_than_its_scene() {
        let painted = Painted::default();
        let map =
            |shade| Arc::downgrade(&World::Giant.surface(1, [shade; 3], &painted).map.unwrap());
        let (used, unused) = (map(0), map(1));
        for shade in 0..MOST as u8 {
            map(2 + shade);
            assert!(map(0).ptr_eq(&used));
        }
        assert_eq!(unused.strong_count(), 0);
        drop(painted);
        assert_eq!(used.strong_count(), 0);
    }
}
