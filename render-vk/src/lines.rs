//! The polylines of a frame, kept in the form that the GPU reads.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Trails and plain lines: anti-aliased, hidden by spheres, and of a steady width on screen.
///
/// Points are camera-relative, and are joined by straight segments. Widths are in points (pixels
/// over [`Camera::pixel_scale`](crate::Camera::pixel_scale)); 1.5 suits a trail. Later lines are
/// drawn over earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// Every polyline has a point of zero width before and after it.
    points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Point {
    position: Vec3,
    width: f32,
    color: Vec3,
    opacity: f32,
}

impl Lines {
    /// Adds a trail that fades with age. Each sample is a position and its age, from 0 at the body
    /// to 1 where the trail has faded out. Include the body's present position, so that the two
    /// stay attached, and sample every 2 degrees of turn or so for a curve that looks smooth.
    pub fn trail(
        &mut self,
        samples: impl IntoIterator<Item = (Vec3, f32)>,
        color: Vec3,
        width: f32,
    ) {
        let fade = |age: f32| {
            let youth = 1.0 - age.clamp(0.0, 1.0);
            youth * (0.3 + 0.5 * youth)
        };
        self.push(
            samples
                .into_iter()
                .map(|(position, age)| (position, fade(age))),
            color,
            width,
        );
    }

    /// Adds a plain line through two or more points, with an opacity from 0 to 1.
    pub fn path(
        &mut self,
        points: impl IntoIterator<Item = Vec3>,
        color: Vec3,
        opacity: f32,
        width: f32,
    ) {
        self.push(
            points.into_iter().map(|position| (position, opacity)),
            color,
            width,
        );
    }

    /// Removes every line, and keeps the memory.
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Whether there are no lines.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    fn push(&mut self, points: impl Iterator<Item = (Vec3, f32)>, color: Vec3, width: f32) {
        if self.points.is_empty() {
            self.points.push(Point::zeroed());
        }
        let mut last = None;
        for (position, opacity) in points {
            // A repeated point has no direction, which would leave its joint without a bisector.
            if position.is_finite() && last.replace(position) != Some(position) {
                self.points.push(Point {
                    position,
                    width,
                    color,
                    opacity,
                });
            }
        }
        self.points.push(Point::zeroed());
    }
}
